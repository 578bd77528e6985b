#include "common/listing.h"

#include <string.h>

void device_set_uuid(trc_device_info *info, const unsigned char uuid[16]) {
    for (size_t i = 0; i < 16; i++)
        g_snprintf(info->uuid + 2 * i, 3, "%02x", uuid[i]);
}

int device_index(const trc_device_info *info) {
    return (int)g_ascii_strtoll(info->id + strlen(info->api) + 1, NULL, 10);
}
