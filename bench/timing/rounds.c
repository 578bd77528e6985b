// Timing cases in rounds, each of which is a run of Google Benchmark's loop.
#include "bench/timing/clock.h"

#include "bench/timing/energy.h"
#include "bench/timing/loop.h"
#include "failure.h"

#include <math.h>

static const double BATCH_SECONDS = 0.01;
static const double FIRST_WARM_UP = 0.25; // s for a GPU to leave its idle clocks
static const double ROUND_SHARE = 0.2;    // of the least effort
static const double FILM_EFFORT = 0.5;    // s
static const double WHOLE_SHARE = 0.25;   // of the least effort, for runs with read-back
// A film that was too short aims at this many FILM_EFFORTs, and grows within these bounds.
static const double FILM_AIM = 1.3, LEAST_GROWTH = 1.5, MOST_GROWTH = 8;

enum { SHORTEST_FILM = 15, LONGEST_FILM = 3840 }; // frames
enum { LEAST_ROUNDS = 3, WHOLE_RUNS = 5, SPARE_FROM = 8 };

typedef struct Trial {
    Bench *bench;
    Entrant *entrant;
    size_t batch;    // frames
    GArray *seconds; // of each frame so far
    double spent;    // s by the wall clock
    int rounds;
    unsigned troubles;
    bool over;
} Trial;

Effort effort_defaults(void) {
    return (Effort){.min_seconds = 0.1, .max_seconds = 1, .min_frames = 200, .noise = 0.005};
}

// A batch of short frames starts with a spare one, which finds the caches as another case left them.
static bool run_batch(void *context, double *total) {
    Trial *trial = context;
    const size_t spare = trial->batch >= SPARE_FROM;
    double seconds[LARGEST_BATCH];
    if (!clock_read(trial->bench, trial->entrant->bench_case, trial->seconds->len + 1 - spare,
                    trial->batch + spare, seconds, &trial->entrant->error))
        return false;
    g_array_append_vals(trial->seconds, seconds + spare, (guint)trial->batch);
    *total = statistics_of(seconds + spare, trial->batch).mean * (double)trial->batch;
    return true;
}

static bool time_whole(Trial *trial, Effort effort) {
    double seconds[WHOLE_RUNS];
    size_t runs = 0;
    for (const double end = wall_seconds() + effort.min_seconds * WHOLE_SHARE;
         runs == 0 || (runs < WHOLE_RUNS && wall_seconds() < end); runs++) {
        const double started = wall_seconds();
        if (!case_run(trial->bench, trial->entrant->bench_case, case_frame_time(runs),
                      &trial->entrant->error))
            return false;
        seconds[runs] = wall_seconds() - started;
    }
    trial->entrant->record.whole_seconds = statistics_of(seconds, runs).median;
    return true;
}

// Also sizes the batch.
static bool warm_up(Trial *trial, Effort effort) {
    Bench *bench = trial->bench;
    const bool cold = !bench->warm && trc_renderer_device(bench->renderer)->is_gpu;
    const double end = wall_seconds() + (cold ? FIRST_WARM_UP : effort.min_seconds * ROUND_SHARE);
    bench->warm = true;
    trial->batch = 1;
    do {
        double total = 0;
        if (!run_batch(trial, &total))
            return false;
        trial->batch = (size_t)CLAMP(BATCH_SECONDS * (double)trial->batch / total, 1, LARGEST_BATCH - 1);
    } while (wall_seconds() < end);
    g_array_set_size(trial->seconds, 0);
    return true;
}

static bool begin(Trial *trial, Effort effort) {
    const BenchCase *bench_case = trial->entrant->bench_case;
    CaseRecord *record = &trial->entrant->record;
    trc_error *error = &trial->entrant->error;
    if (error->status != TRC_OK || !trc_renderer_use(trial->bench->renderer, bench_case->frame.method, error))
        return false;
    SET_TEXT(record->api, trc_renderer_device(trial->bench->renderer)->api);
    SET_TEXT(record->driver, trc_renderer_device(trial->bench->renderer)->driver);
    return case_compile(trial->bench, bench_case, &record->compile_seconds, error) &&
           clock_check(trial->bench, bench_case, record, error) &&
           case_memory(trial->bench, bench_case, &record->memory, error) && time_whole(trial, effort) &&
           warm_up(trial, effort);
}

static void end_round(Trial *trial) {
    trial->rounds++;
    trial->troubles |= trc_monitor_troubles(trial->bench->monitor);
    trial->entrant->record.seconds =
        statistics_of(&g_array_index(trial->seconds, double, 0), trial->seconds->len);
}

static bool run_round(Trial *trial, Effort effort) {
    Entrant *entrant = trial->entrant;
    const double started = wall_seconds();
    Timing timing;
    if (!timing_run(&(TimingJob){run_batch, trial, trial->batch, effort.min_seconds * ROUND_SHARE}, &timing))
        return entrant->error.status == TRC_OK &&
               trc_fail(&entrant->error, TRC_ERROR_INPUT,
                        "Google Benchmark ran nothing; unset its BENCHMARK_ variables");
    trial->spent += wall_seconds() - started;
    entrant->record.host_seconds = timing.host_seconds;
    entrant->record.frames = (int)trial->seconds->len;
    end_round(trial);
    return true;
}

// Each round is a whole film, and gives its mean time for a frame. One too short to outlast its start is
// made again, longer.
static bool run_film(Trial *trial) {
    const BenchCase *bench_case = trial->entrant->bench_case;
    const Workload *workload = workload_of(bench_case);
    CaseRecord *record = &trial->entrant->record;
    if (trial->batch == 0)
        trial->batch = (size_t)(workload->frames ? workload->frames : SHORTEST_FILM);
    double seconds = 0;
    if (trial->entrant->error.status != TRC_OK ||
        !workload->film(trial->bench->renderer, bench_case, (int)trial->batch, &seconds,
                        &trial->entrant->error))
        return false;
    if (!workload->frames && trial->rounds == 0 && seconds < FILM_EFFORT && trial->batch < LONGEST_FILM) {
        trial->batch = (size_t)((double)trial->batch *
                                CLAMP(FILM_AIM * FILM_EFFORT / seconds, LEAST_GROWTH, MOST_GROWTH));
        return true;
    }
    seconds /= (double)trial->batch;
    g_array_append_val(trial->seconds, seconds);
    end_round(trial);
    SET_TEXT(record->timer, workload->clock);
    record->frames = trial->rounds * (int)trial->batch;
    return trial->rounds < LEAST_ROUNDS;
}

static bool has_settled(const Trial *trial, Effort effort) {
    const CaseRecord *record = &trial->entrant->record;
    const bool quiet = trial->spent >= effort.min_seconds && record->frames >= effort.min_frames &&
                       record->seconds.noise <= effort.noise;
    return (effort.too_slow > 0 && record->seconds.median > effort.too_slow) ||
           (trial->rounds >= LEAST_ROUNDS && (quiet || trial->spent >= effort.max_seconds));
}

static void note_warnings(CaseRecord *record, unsigned troubles) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (troubles & TRC_TROUBLE_POWER)
        g_string_append(text, "; the GPU was throttled by its power limit");
    if (troubles & TRC_TROUBLE_HEAT)
        g_string_append(text, "; the GPU was throttled by heat");
    if (troubles & (TRC_TROUBLE_SHARED | TRC_TROUBLE_BUSY))
        g_string_append(text, "; another program was using the GPU");
    char ratio[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_str_equal(record->timer, "wall"))
        g_string_append_printf(text, "; timed by the wall clock, as the device's timer reads %s times that",
                               g_ascii_formatd(ratio, sizeof ratio, "%.3g", record->timer_ratio));
    SET_TEXT(record->warning, text->len > 0 ? text->str + strlen("; ") : "");
}

static void finish(Trial *trial, Effort effort) {
    Entrant *entrant = trial->entrant;
    CaseRecord *record = &entrant->record;
    trial->over = true;
    if (entrant->error.status == TRC_OK && (record->score_set[0] || effort.min_seconds >= ENERGY_SECONDS))
        case_energy(trial->bench, entrant->bench_case, record, &entrant->error);
    if (entrant->error.status != TRC_OK) {
        record->frames = 0;
        record->seconds = case_record_blank().seconds;
        record->host_seconds = record->whole_seconds = record->flip = record->psnr = NAN;
        SET_TEXT(record->failure, entrant->error.message);
        return;
    }
    record->items_per_second =
        (double)case_items(entrant->bench_case) * record->samples / record->seconds.median;
    note_warnings(record, trial->troubles);
}

// The first turn prepares a case, and each later one is a round. True once the case has ended.
static bool take_turn(Trial *trial, Effort effort) {
    const bool goes_on = workload_of(trial->entrant->bench_case)->film ? run_film(trial)
                         : trial->batch == 0                           ? begin(trial, effort)
                                             : run_round(trial, effort) && !has_settled(trial, effort);
    if (!goes_on)
        finish(trial, effort);
    return !goes_on;
}

bool cases_time(Bench *bench, Entrant *entrants, size_t count, Effort effort, CaseEnded ended,
                void *context) {
    g_autofree Trial *trials = g_new(Trial, count);
    for (size_t i = 0; i < count; i++)
        trials[i] = (Trial){bench, &entrants[i], .seconds = g_array_new(FALSE, FALSE, sizeof(double))};
    bool wanted = true;
    for (size_t left = count, i = 0; wanted && left > 0; i = (i + 1) % count)
        if (!trials[i].over && take_turn(&trials[i], effort)) {
            left--;
            wanted = !ended || ended(&entrants[i], context);
        }
    for (size_t i = 0; i < count; i++)
        g_array_unref(trials[i].seconds);
    return wanted;
}

bool case_time(Bench *bench, const BenchCase *bench_case, Effort effort, CaseRecord *record,
               trc_error *error) {
    Entrant entrant = {.bench_case = bench_case, .record = *record};
    cases_time(bench, &entrant, 1, effort, NULL, NULL);
    *record = entrant.record;
    if (error && entrant.error.status != TRC_OK)
        *error = entrant.error;
    return entrant.error.status == TRC_OK;
}
