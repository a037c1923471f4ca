// anyblas-bench: times and checks one call or a file of them, alone or against a peer.
#include <anyblas/version.h>
#include <fmt/core.h>

#include <cstdio>
#include <filesystem>

#include "bench/csv.hpp"
#include "bench/race.hpp"
#include "common/output.hpp"

namespace anyblas::clients {
namespace {

enum ExitCode { success = 0, failed_call = 1, usage_error = 2 };

struct Settings {
    std::string peer_library, csv_output;
    bool peer = false, list = false;
    double round_ms = 20;
    i64 device = -1;
};

void add_settings(CommandLine& line, Settings& settings) {
    line.flag("--list", settings.list, "Prints the bench lines and runs nothing");
    line.flag("--peer", settings.peer, "Races cuBLAS, rocBLAS, or on the host OpenBLAS or BLIS, with cold caches");
    line.option("--peer-library", settings.peer_library, "The peer's file; implies --peer");
    line.option("--csv-output", settings.csv_output, "Also writes the race's results to this file");
    line.option("--round-ms", settings.round_ms, "The length of each of a race's six rounds");
    line.option("--device", settings.device, "The position in anyblas-info's list; overrides ANYBLAS_DEVICE");
}

void select_device(i64 index) {
    std::vector<DeviceInfo> devices;
    require(anyblas_private_list_devices(&devices), "listing the devices");
    if (index < 0 || index >= std::ssize(devices)) {
        throw std::runtime_error(fmt::format("--device is {}, but the last device is {}", index, devices.size() - 1));
    }
    setenv("ANYBLAS_DEVICE", devices[index].id.c_str(), 1);
}

// With the variables that made a log still set, replaying it would replace it with the bench's own calls.
void protect_from_logging(const std::string& path) {
    for (const char* kind : {"", "TRACE_", "BENCH_", "PROFILE_"}) {
        const char* log = std::getenv(fmt::format("ROCBLAS_LOG_{}PATH", kind).c_str());
        std::error_code ignored;
        if (log && std::filesystem::equivalent(log, path, ignored)) unsetenv("ROCBLAS_LAYER");
    }
}

Verdict verify(Operands& operands) {
    require(operands.run(), operands.source().function->name);
    Verdict verdict = check(operands);
    if (verdict.is_right() && operands.source().data != Data::integers &&
        operands.model().depth() > longest_sum_checked_by_bound) {
        Case exact = operands.source();
        exact.data = Data::integers;
        Operands integers(operands.session(), exact);
        verdict.failure = run_and_check(integers).failure;
    }
    return verdict;
}

void run_call(Session& session, const WorkloadCall& call, Race* race) {
    for (const std::string& note : call.notes) fmt::print("rocblas-bench INFO: {}\n", note);
    const RunOptions& run = call.run;
    configure_handle(session.handle(), run);
    // First, so that arguments which the library rejects are never allocated for.
    const std::vector<Decision> decisions = decide(session, call.test);
    const double flush_bytes = run.flush_batch_count > 1 ? run.flush_batch_count * Model(call.test).bytes()
                                                         : static_cast<double>(run.flush_memory_size);
    Operands operands(session, call.test, Placement::periodic, std::max(race ? cold_cache_bytes : 0, flush_bytes));

    const bool checks = run.verify != 0 || run.test != 0;
    const Verdict verdict = checks ? verify(operands) : Verdict{};
    if (!race) {
        Stopwatch stopwatch(operands);
        const Caller caller = library_caller(operands);
        stopwatch.time(caller, run.cold_iters);
        const double microseconds = stopwatch.time(caller, run.iters);
        print_csv(operands.model(), run, run.iters == 0 ? 0 : microseconds, checks ? &verdict : nullptr);
    }
    if (!verdict.is_right()) throw std::runtime_error("wrong result: " + verdict.failure);
    if (race) race->run(call, operands, decisions);
}

ExitCode run_calls(const std::vector<WorkloadCall>& calls, const Settings& settings) {
    if (!settings.csv_output.empty()) check_writable(settings.csv_output);
    Session session;
    fmt::print("anyBLAS {} on {}: {} ({})\n", ANYBLAS_VERSION_STRING, session.info().id, session.info().name,
               session.info().isa);
    std::unique_ptr<Peer> peer;
    std::unique_ptr<Race> race;
    if (settings.peer) {
        peer = open_peer(session, settings.peer_library);
        race = std::make_unique<Race>(*peer, settings.round_ms * 1e3);
        race->print_heading();
    }
    ExitCode code = success;
    for (const WorkloadCall& call : calls) {
        try {
            run_call(session, call, race.get());
        } catch (const std::exception& error) {
            if (race) race->forfeit(call);
            fmt::print(stderr, "{}: {}\n  anyblas-bench {}\n", call.origin, error.what(), call.test.bench_line());
            code = failed_call;
        }
    }
    if (race) race->print_summary();
    if (race && !settings.csv_output.empty()) write_output(settings.csv_output, race->csv(session.info().name));
    return code;
}

ExitCode run(int argc, char** argv) {
    CommandLine line("anyblas-bench", "Times and checks BLAS calls. It takes rocblas-bench's flags.");
    Settings settings;
    add_settings(line, settings);
    WorkloadFlags workload(line);
    BenchFlags flags(line);
    line.parse(argc, argv);
    if (flags.has_function() == !workload.path().empty()) {
        throw std::runtime_error("give one of -f, --replay, --yaml and --csv; see --help");
    }
    settings.peer |= !settings.peer_library.empty();
    if (!settings.csv_output.empty() && !settings.peer) throw std::runtime_error("--csv-output needs --peer");
    if (!(settings.round_ms > 0)) throw std::runtime_error("--round-ms must be positive");

    std::vector<WorkloadCall> calls;
    if (flags.has_function()) {
        std::vector<std::string> notes;
        const Case test = flags.to_case(&notes);
        calls = workload.drawn({{test, flags.run_options(), "", "anyblas-bench", notes}});
    } else {
        calls = workload.read(flags.run_options());
        protect_from_logging(workload.path());
    }
    if (line.is_given("--device")) select_device(settings.device);
    if (!settings.list) return run_calls(calls, settings);

    std::string class_name;
    for (const WorkloadCall& call : calls) {
        if (call.class_name != class_name) fmt::print("# class {}\n", class_name = call.class_name);
        fmt::print("anyblas-bench {}\n", call.test.bench_line());
    }
    return success;
}

}  // namespace
}  // namespace anyblas::clients

int main(int argc, char** argv) {
    // By lines, so that errors stay beside their calls and a run that is cut short has shown what it did.
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    try {
        return anyblas::clients::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "anyblas-bench: %s\n", error.what());
        return anyblas::clients::usage_error;
    }
}
