#include "bench/timing/loop.h"

#include <benchmark/benchmark.h>

namespace {

// Prints nothing: the stock reporters record the host's name and the program's path.
class Collector final : public benchmark::BenchmarkReporter {
  public:
    Timing timing{};

    bool ReportContext(const Context &) override { return true; }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            const auto iterations = static_cast<double>(run.iterations);
            timing = {static_cast<size_t>(run.iterations), run.real_accumulated_time / iterations,
                      run.cpu_accumulated_time / iterations};
        }
    }
};

bool run_trial(const TimingJob &job, benchmark::State &state) {
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(job.batch))) {
        double seconds = 0;
        if (!job.run_batch(job.context, &seconds)) {
            state.SkipWithError("a batch failed");
            return false;
        }
        state.SetIterationTime(seconds);
    }
    return true;
}

} // namespace

bool timing_run(const TimingJob *job, Timing *timing) {
    bool succeeded = false;
    benchmark::RegisterBenchmark("job", [&](benchmark::State &state) { succeeded = run_trial(*job, state); })
        ->UseManualTime()
        ->MinTime(job->min_seconds)
        ->Repetitions(1);
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector, "job");
    benchmark::ClearRegisteredBenchmarks();
    *timing = collector.timing;
    return succeeded && timing->iterations > 0;
}
