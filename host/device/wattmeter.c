#include "device/wattmeter.h"

#include <glib.h>
#include <glob.h>
#include <math.h>

enum { POLL_INTERVAL = G_USEC_PER_SEC / 50 };
static const double MICRO = 1e-6; // hwmon's units

struct trc_wattmeter {
    const trc_monitor *monitor;
    char *file; // of hwmon, where there is no monitor
    GThread *thread;
    gint stops;
    GArray *readings;
};

static PowerReading read_sensor(const trc_wattmeter *meter) {
    if (meter->monitor)
        return monitor_power(meter->monitor);
    g_autofree char *text = NULL, *name = g_path_get_basename(meter->file);
    guint64 count = 0;
    const bool read = g_file_get_contents(meter->file, &text, NULL, NULL) &&
                      g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, G_MAXUINT64, &count, NULL);
    const double value = read ? (double)count * MICRO : NAN;
    return g_str_has_prefix(name, "energy") ? (PowerReading){0, value, NAN} : (PowerReading){0, NAN, value};
}

static bool answers(const trc_wattmeter *meter) {
    const PowerReading reading = read_sensor(meter);
    return !isnan(reading.joules) || !isnan(reading.watts);
}

// Intel counts energy, for the card or else for its chip. AMD gives power.
static bool find_hwmon(trc_wattmeter *meter, const char *pci_folder, const char *pci) {
    static const char *const SENSORS[] = {"energy1_input", "energy2_input", "power1_average", "power1_input"};
    for (size_t i = 0; *pci && i < G_N_ELEMENTS(SENSORS) && !meter->file; i++) {
        // The address may lack its domain.
        g_autofree char *pattern = g_strdup_printf("%s/*%s/hwmon/hwmon*/%s", pci_folder, pci, SENSORS[i]);
        glob_t found = {0};
        if (glob(pattern, 0, NULL, &found) == 0)
            meter->file = g_strdup(found.gl_pathv[0]);
        globfree(&found);
        if (meter->file && !answers(meter))
            g_clear_pointer(&meter->file, g_free);
    }
    return meter->file != NULL;
}

trc_wattmeter *trc_wattmeter_open(const trc_device_info *device, const trc_monitor *monitor,
                                  const char *pci_folder) {
    trc_wattmeter meter = {.monitor = monitor};
    if (!(monitor ? answers(&meter) : find_hwmon(&meter, pci_folder, device->pci)))
        return NULL;
    meter.readings = g_array_new(FALSE, FALSE, sizeof(PowerReading));
    return g_memdup2(&meter, sizeof meter);
}

void trc_wattmeter_close(trc_wattmeter *meter) {
    if (!meter)
        return;
    g_array_unref(meter->readings);
    g_free(meter->file);
    g_free(meter);
}

static void *poll_sensor(void *context) {
    trc_wattmeter *meter = context;
    do {
        PowerReading reading = read_sensor(meter);
        reading.seconds = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
        g_array_append_val(meter->readings, reading);
        g_usleep(POLL_INTERVAL);
    } while (!g_atomic_int_get(&meter->stops));
    return NULL;
}

void trc_wattmeter_start(trc_wattmeter *meter) {
    g_array_set_size(meter->readings, 0);
    meter->stops = false;
    meter->thread = g_thread_new("wattmeter", poll_sensor, meter);
}

double trc_wattmeter_stop(trc_wattmeter *meter) {
    g_atomic_int_set(&meter->stops, true);
    g_thread_join(g_steal_pointer(&meter->thread));
    return readings_watts((const PowerReading *)meter->readings->data, meter->readings->len);
}

// A counter may move only ten times a second, so it is read from its first step to its last.
double readings_watts(const PowerReading *readings, size_t count) {
    const PowerReading *first = NULL, *last = NULL;
    double sum = 0;
    int summed = 0;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && readings[i].joules > readings[i - 1].joules) {
            last = &readings[i];
            first = first ? first : last;
        }
        if (!isnan(readings[i].watts)) {
            sum += readings[i].watts;
            summed++;
        }
    }
    const double watts = first != last ? (last->joules - first->joules) / (last->seconds - first->seconds)
                         : summed      ? sum / summed
                                       : NAN;
    return watts > 0 ? watts : NAN;
}
