// trochoid devices
#include "console.h"

static void print_as_json(const trc_device_list *list) {
    json_t *devices = json_array();
    json_t *absent = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(devices, json_device(&list->devices[i]));
    for (size_t i = 0; i < list->absent_count; i++)
        json_array_append_new(absent, json_pack("{ss so}", "api", list->absent[i].api, "reason",
                                                json_text(list->absent[i].reason)));
    print_json(stdout, json_pack("{so so}", "devices", devices, "absent", absent));
}

static void print_device(const trc_device_list *list, const trc_device_info *device) {
    printf("%-9s %s\n", device->id, device->name);
    printf("%9s %s, %d compute units, %.1f GiB, %s", "", device->is_gpu ? "GPU" : "CPU",
           device->compute_units, (double)device->memory / (1 << 30), device->driver);
    const trc_device_info *first = list->devices;
    while (first->physical != device->physical)
        first++;
    if (first != device)
        printf("; the same hardware as %s", first->id);
    putchar('\n');
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autoptr(trc_device_list) list = trc_devices_find(option_text(arguments, "device"), error);
    if (!list)
        return false;
    if (option_given(arguments, "json")) {
        print_as_json(list);
        return true;
    }
    for (size_t i = 0; i < list->count; i++)
        print_device(list, &list->devices[i]);
    for (size_t i = 0; i < list->absent_count; i++)
        printf("%-9s absent: %s\n", list->absent[i].api, list->absent[i].reason);
    return true;
}

const Command devices_command = {
    .name = "devices",
    .summary = "List the devices, best first, and why a back end is absent",
    .details = "With --device, list only what that selects.",
    .shared = OPTION_JSON | OPTION_DEVICE,
    .run = run,
};
