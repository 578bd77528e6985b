// Listing the devices of every API, and choosing among them.
#include "common/error.h"
#include "device/backend.h"

#include <string.h>

static const Backend *const backends[] = {&cuda_backend, &opencl_backend}; // best first

void device_set_uuid(trc_device_info *info, const unsigned char uuid[16]) {
    for (size_t i = 0; i < 16; i++)
        g_snprintf(info->uuid + 2 * i, 3, "%02x", uuid[i]);
}

static bool same_driver(const trc_device_info *a, const trc_device_info *b) {
    return g_str_equal(a->api, b->api) && g_str_equal(a->driver, b->driver);
}

static bool same_hardware(const trc_device_info *a, const trc_device_info *b) {
    if (!a->is_gpu || !b->is_gpu)
        return a->is_gpu == b->is_gpu;
    bool have_uuids = a->uuid[0] && b->uuid[0];
    if (have_uuids && g_str_equal(a->uuid, b->uuid))
        return true;
    // Two drivers may make up different UUIDs for one card.
    if (a->pci[0] && b->pci[0])
        return g_str_equal(a->pci, b->pci);
    return !have_uuids && g_str_equal(a->name, b->name);
}

// A driver lists a GPU once, so its twin cards, or the partitions of one card, stay apart.
static bool already_listed(const trc_device_info *devices, size_t entry, int physical) {
    for (size_t i = 0; i < entry; i++)
        if (devices[i].is_gpu && devices[i].physical == physical && same_driver(&devices[i], &devices[entry]))
            return true;
    return false;
}

void devices_number_physical(trc_device_info *devices, size_t count) {
    int next = 0;
    for (size_t i = 0; i < count; i++) {
        size_t twin = 0;
        while (twin < i && (!same_hardware(&devices[twin], &devices[i]) ||
                            already_listed(devices, i, devices[twin].physical)))
            twin++;
        devices[i].physical = twin < i ? devices[twin].physical : next++;
    }
}

static void list_backend(const Backend *backend, GArray *devices, GArray *absent) {
    guint first = devices->len;
    trc_error why = {0};
    backend->list(devices, &why);
    for (guint i = first; i < devices->len; i++) {
        trc_device_info *info = &g_array_index(devices, trc_device_info, i);
        g_strlcpy(info->api, backend->api, sizeof info->api);
        g_snprintf(info->id, sizeof info->id, "%s:%u", backend->api, i - first);
    }
    if (devices->len > first)
        return;
    trc_absent_api entry = {0};
    g_strlcpy(entry.api, backend->api, sizeof entry.api);
    g_strlcpy(entry.reason, why.message, sizeof entry.reason);
    g_array_append_val(absent, entry);
}

// Of every API where `only` is NULL.
static trc_device_list *list_devices(const Backend *only, bool stop_at_first_api) {
    GArray *devices = g_array_new(false, false, sizeof(trc_device_info));
    GArray *absent = g_array_new(false, false, sizeof(trc_absent_api));
    for (size_t i = 0; i < G_N_ELEMENTS(backends) && !(stop_at_first_api && devices->len); i++)
        if (!only || only == backends[i])
            list_backend(backends[i], devices, absent);
    trc_device_list *list = g_new(trc_device_list, 1);
    list->count = devices->len;
    list->devices = (trc_device_info *)g_array_free(devices, false);
    list->absent_count = absent->len;
    list->absent = (trc_absent_api *)g_array_free(absent, false);
    devices_number_physical(list->devices, list->count);
    return list;
}

void trc_devices_free(trc_device_list *list) {
    if (!list)
        return;
    g_free(list->devices);
    g_free(list->absent);
    g_free(list);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(trc_device_list, trc_devices_free)

// The back end that an id such as "cuda:0", or a bare "cuda", belongs to.
static const Backend *backend_named(const char *selector) {
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++) {
        size_t length = strlen(backends[i]->api);
        if (!g_ascii_strncasecmp(selector, backends[i]->api, length) &&
            (selector[length] == ':' || !selector[length]))
            return backends[i];
    }
    return NULL;
}

static bool is_word(const char *selector, const char *word) {
    return !g_ascii_strcasecmp(selector, word);
}

static bool matches(const trc_device_info *info, const char *selector, bool have_gpu) {
    if (is_word(selector, "all"))
        return info->is_gpu == have_gpu;
    if (is_word(selector, "cpu"))
        return !info->is_gpu;
    if (backend_named(selector))
        return is_word(selector, info->id) || is_word(selector, info->api);
    g_autofree char *name = g_ascii_strdown(info->name, -1);
    g_autofree char *part = g_ascii_strdown(selector, -1);
    return part[0] && strstr(name, part);
}

static char *describe_devices(const trc_device_list *list) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < list->count; i++)
        g_string_append_printf(text, "%s%s (%s)", i ? ", " : "", list->devices[i].id, list->devices[i].name);
    return g_string_free(text, false);
}

static bool fail_to_match(const trc_device_list *list, const char *selector, trc_error *error) {
    const Backend *named = backend_named(selector);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < list->absent_count; i++)
        if (!named || g_str_equal(named->api, list->absent[i].api))
            g_string_append_printf(text, "%s%s", text->len ? ". " : "", list->absent[i].reason);
    g_autofree char *reasons = g_string_free(text, false);
    if (named && reasons[0])
        return fail(error, TRC_ERROR_INPUT, "there is no device '%.64s': %s", selector, reasons);
    if (is_word(selector, "cpu"))
        return fail(error, TRC_ERROR_NO_DEVICE,
                    "no OpenCL driver offers the CPU; install PoCL (pocl-opencl-icd on Debian and Ubuntu)");
    if (!list->count)
        return fail(error, TRC_ERROR_NO_DEVICE, "this machine has no compute device: %s", reasons);
    g_autofree char *known = describe_devices(list);
    return fail(error, TRC_ERROR_INPUT, "there is no device '%.64s'; choose from %s", selector, known);
}

// Keeps the best matching entry of each piece of hardware.
static bool keep_matches(trc_device_list *list, const char *selector, trc_error *error) {
    bool have_gpu = list->count && list->devices[0].is_gpu;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        bool keep = matches(&list->devices[i], selector, have_gpu);
        for (size_t j = 0; j < kept && keep; j++)
            keep = list->devices[j].physical != list->devices[i].physical;
        if (keep)
            list->devices[kept++] = list->devices[i];
    }
    if (!kept)
        return fail_to_match(list, selector, error);
    list->count = kept;
    return true;
}

trc_device_list *trc_devices_find(const char *selector, trc_error *error) {
    g_autoptr(trc_device_list) list = list_devices(NULL, false);
    return !selector || keep_matches(list, selector, error) ? g_steal_pointer(&list) : NULL;
}

bool device_choose(const char *selector, DeviceChoice *choice, trc_error *error) {
    const Backend *only = NULL;
    if (selector)
        only = is_word(selector, "cpu") ? &opencl_backend : backend_named(selector);
    g_autoptr(trc_device_list) list = list_devices(only, !selector);
    if (!keep_matches(list, selector ? selector : "all", error))
        return false;
    if (selector && list->count > 1) {
        g_autofree char *candidates = describe_devices(list);
        return fail(error, TRC_ERROR_INPUT,
                    "'%.64s' names %zu devices, and this job takes one; choose from %s", selector,
                    list->count, candidates);
    }
    choice->info = list->devices[0];
    choice->backend = backend_named(choice->info.api);
    choice->index = (int)g_ascii_strtoll(choice->info.id + strlen(choice->info.api) + 1, NULL, 10);
    return true;
}
