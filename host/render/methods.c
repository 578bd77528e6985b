#include "render/methods.h"

#include "failure.h"

static const Method *const METHODS[TRC_METHOD_COUNT] = {
    [TRC_METHOD_MARCH] = &march_method,       [TRC_METHOD_PATH] = &path_method,
    [TRC_METHOD_RASTER] = &raster_method,     [TRC_METHOD_GRID] = &grid_method,
    [TRC_METHOD_TEXTBOOK] = &textbook_method, [TRC_METHOD_WALK] = &walk_method,
};

const Method *method_of(trc_method method) {
    return METHODS[method];
}

bool method_check(trc_method method, trc_error *error) {
    return trc_method_name(method) ||
           trc_fail(error, TRC_ERROR_INPUT, "method %d is not a trc_method", (int)method);
}

bool method_has(trc_method method, Capability capability) {
    return trc_method_name(method) && (METHODS[method]->capabilities & capability);
}

const char *trc_method_name(trc_method method) {
    return (unsigned)method < TRC_METHOD_COUNT ? METHODS[method]->name : NULL;
}

bool trc_device_can_run(const trc_device_info *device, trc_method method) {
    return trc_method_name(method) &&
           (method_has(method, METHOD_HAS_OWN_API) ? device->rasterizes : device->computes);
}

bool trc_method_parse(const char *name, trc_method *method, trc_error *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < TRC_METHOD_COUNT; i++) {
        if (g_ascii_strcasecmp(name, METHODS[i]->name) == 0) {
            *method = (trc_method)i;
            return true;
        }
        g_string_append_printf(names, "%s%s", i ? ", " : "", METHODS[i]->name);
    }
    return trc_fail(error, TRC_ERROR_INPUT, "unknown method '%s': choose from %s", name, names->str);
}
