#include "cli/vouch.h"

#include "bench/check/picture.h"

bool device_vouch(const Arguments *arguments, const trc_device_info *device, const char *check,
                  trc_error *error) {
    if (!selftest_fails(device, check))
        return true;
    const char *named = option_text(arguments, "device");
    if (!named || g_ascii_strcasecmp(named, device->id) != 0)
        return trc_fail(
            error, TRC_ERROR_DEVICE,
            "%s (%s) fails selftest's check of %s; update its driver and run `trochoid selftest`, "
            "choose another --device, or insist with --device %s",
            device->id, device->name, check, device->id);
    fprintf(stderr, "%s fails selftest's check of %s, so this result may be wrong\n", device->id, check);
    return true;
}

trc_renderer *renderer_open_vouched(const Arguments *arguments, const char *selector, const char *check,
                                    trc_error *error) {
    g_autoptr(trc_renderer) renderer = trc_renderer_open(selector, error);
    return renderer && device_vouch(arguments, trc_renderer_device(renderer), check, error)
               ? g_steal_pointer(&renderer)
               : NULL;
}
