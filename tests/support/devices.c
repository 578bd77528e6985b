#include "support/devices.h"

#include <glib.h>

trc_device_list *devices_of_kind(bool is_rasterizer) {
    trc_device_list *list = trc_devices_find(NULL, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->devices[i].is_rasterizer == is_rasterizer)
            list->devices[kept++] = list->devices[i];
    list->count = kept;
    return list;
}

int run_on_each_device(const struct CMUnitTest *tests, size_t count) {
    trc_device_list *list = devices_of_kind(false);
    g_autofree struct CMUnitTest *copies = g_memdup2(tests, count * sizeof *tests);
    bool failed = !list->count;
    if (failed)
        print_error("There is no device to test; `trochoid devices` says why.\n");
    for (size_t i = 0; i < list->count; i++) {
        trc_device_info *info = &list->devices[i];
        print_message("On %s (%s)\n", info->id, info->name);
        for (size_t j = 0; j < count; j++)
            copies[j].initial_state = info->id;
        failed |= _cmocka_run_group_tests(info->id, copies, count, NULL, NULL) != 0;
    }
    trc_devices_free(list);
    return failed;
}
