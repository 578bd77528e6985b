#include "render/wave_table.h"

// A GPU takes this many bytes along with its commands. More wait for its copy engine, for as long as half a
// frame.
enum { QUICK_BYTES = 1024 };
enum { GPU_GROUP = 64 };

static bool advance(DeviceTable *table, Device *device, const SeaState *sea, trc_error *error) {
    int count = sea->count - SEA_WAVES;
    if (table->clocks_edition != sea->edition && !buffer_fill(device, &table->clocks, sea->clocks + SEA_WAVES,
                                                              (size_t)count * sizeof(WaveClock), error))
        return false;
    table->clocks_edition = sea->edition;
    KernelSpec spec = {.file = "entry/advance_waves.cl",
                       .entry = "advance_waves",
                       .group_size = device_group_size(device, GPU_GROUP)};
    Kernel *kernel = device_kernel(device, &spec, error);
    return kernel && device_launch(device,
                                   LAUNCH(kernel, kernel_groups(kernel, count), 1,
                                          BUFFER_ARGUMENT(table->clocks), VALUE_ARGUMENT(sea->now),
                                          VALUE_ARGUMENT(count), BUFFER_ARGUMENT(table->waves)),
                                   error);
}

bool device_table_update(DeviceTable *table, Device *device, const SeaState *sea, trc_error *error) {
    size_t size = (size_t)sea->rows * sizeof(Wave);
    if (table->waves_edition == sea->edition && sea_table_keeps_shape(sea) && size > QUICK_BYTES)
        return advance(table, device, sea, error);
    bool sent = buffer_fill(device, &table->waves, host_sea(sea).table, size, error);
    table->waves_edition = sent ? sea->edition : 0;
    return sent;
}

void device_table_clear(DeviceTable *table) {
    buffer_free(table->waves);
    buffer_free(table->clocks);
}
