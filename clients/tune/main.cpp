// anyblas-tune: finds the fastest solution for each of a set of problems, and writes them as measured logic.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/output.hpp"
#include "tune/sweep.hpp"
#include "tune/tuner.hpp"

namespace anyblas::clients {
namespace {

enum ExitCode { success = 0, failure = 1, interrupted = 130 };

// A second signal ends the program at once.
void stop_gently_on_signals() {
    struct sigaction action{};
    action.sa_handler = [](int) { is_interrupted = 1; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void check_operations(const std::string& list) {
    std::string known;
    i64 listed = 0;
    for (const Operation* operation : all_operations()) {
        known += fmt::format(" {}", operation->name);
        listed += is_listed(operation->name, list) ? 1 : 0;
    }
    if (!list.empty() && listed != std::ranges::count(list, ',') + 1) {
        throw std::runtime_error(fmt::format("--operation is '{}', but the operations are{}", list, known));
    }
}

void check_outputs(const TuneOptions& options, const std::string& input) {
    if (!options.output.empty()) {
        if (is_stream(options.output)) throw std::runtime_error("-o must name a file, which a later run can resume");
        check_writable(options.output);
    }
    if (options.csv_output.empty()) return;
    check_writable(options.csv_output);
    std::error_code ignored;
    if (options.csv_output == options.output || std::filesystem::equivalent(options.csv_output, input, ignored)) {
        throw std::runtime_error("--csv-output needs a file of its own");
    }
}

ExitCode run(int argc, char** argv) {
    TuneOptions options;
    JobFilter filter;
    CommandLine line(
        "anyblas-tune",
        "Measures which kernel is fastest for each call of a log, or of a built-in sweep, on the selected device.");
    line.option("-o,--output", options.output, "The logic file to write, or to resume; without it, only report");
    const WorkloadFlags workload(line);
    line.option("--operation", filter.operations, "Only these operations, such as gemm,matvec");
    line.option("--budget", options.budget_seconds, "Seconds after which no new size is started");
    line.flag("--catalog-only", options.keeps_to_catalog, "Tries no new tiles; --draw and --csv-output imply it");
    line.option("--csv-output", options.csv_output,
                "Also writes the GEMM calls as rocblas-gemm-tune does; - is standard output");
    line.flag("--peer", options.races_peer,
              "Races each winner against rocBLAS, cuBLAS, or on the host OpenBLAS or BLIS");
    line.option("--peer-library", options.peer_library, "The peer's file; implies --peer");
    line.flag("--verbose", options.is_verbose, "Prints every candidate's measured and modelled time");
    line.parse(argc, argv);
    options.races_peer |= !options.peer_library.empty();
    options.keeps_to_catalog |= workload.draws() || !options.csv_output.empty();
    if (!(options.budget_seconds > 0)) throw std::runtime_error("--budget must be positive");
    check_operations(filter.operations);
    check_outputs(options, workload.path());

    // What is left in the shell from logging the program must not replace its log, or overrule a candidate.
    for (const char* variable : {"ROCBLAS_LAYER", "ROCBLAS_CHECK_NUMERICS", "ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH"}) {
        unsetenv(variable);
    }
    const bool sweeps = workload.path().empty();
    if (sweeps && (line.is_given("--class") || line.is_given("--function_filter"))) {
        throw std::runtime_error("--class and --function_filter pick from a file; --operation picks from the sweep");
    }
    const std::vector<WorkloadCall> calls = sweeps ? workload.drawn(built_in_sweep()) : workload.read();
    Session session;
    if (session.is_simulated()) throw std::runtime_error("the simulator's times say nothing of a GPU's");
    if (sweeps) {
        // It leaves out the sizes that would each use up much of the budget, or of a small card's memory.
        filter.longest_microseconds = session.is_host() ? 50e3 : 4e3;
        filter.most_bytes = 1.2e9;
    }
    std::vector<Job> jobs = find_jobs(session, calls, filter);
    // Where the program spends most comes first. A draw is a sample, which a short budget must not bias.
    if (!sweeps && !workload.draws()) std::ranges::sort(jobs, std::greater(), &Job::weight);
    if (jobs.empty()) throw std::runtime_error("there is nothing to tune: no call has a choice of kernels here");

    stop_gently_on_signals();
    const bool is_sound = tune(session, jobs, calls, options);
    return is_interrupted != 0 ? interrupted : is_sound ? success : failure;
}

}  // namespace
}  // namespace anyblas::clients

int main(int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    try {
        return anyblas::clients::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "anyblas-tune: %s\n", error.what());
        return anyblas::clients::failure;
    }
}
