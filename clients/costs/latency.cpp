// anyblas-latency: the library's own share of a call, or the time to a process's first result.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>

#include "common/check.hpp"
#include "common/timing.hpp"
#include "common/workload.hpp"
#include "costs/exit_code.hpp"
#include "runtime/cuda_driver.hpp"

namespace anyblas::clients {
namespace {

template <class Work>
double microseconds_of(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

void print_device(const Session& session) {
    std::string origin;
    std::span<const Solution> solutions;
    anyblas_private_catalog(session.handle(), &origin, &solutions);
    fmt::print("{} ({}) with {}\n", session.info().name, session.info().isa, origin);
}

// By this name callgrind can count these calls alone.
[[gnu::noinline]] void repeat_call(Thunk thunk, rocblas_handle handle, const Call& call, i64 count) {
    for (i64 i = 0; i < count; ++i) {
        if (const rocblas_status status = thunk(handle, call)) require(status, "a repeated call");
    }
}

// On a handle that has yet to choose for this size, in a process that has loaded the kernels.
double unseen_microseconds(const WorkloadCall& call) {
    const DryCall dry(call.test);
    std::vector<double> times(21);
    for (double& time : times) {
        Session session;
        configure_handle(session.handle(), call.run);
        session.set_pointer_mode(call.test.device_scalars);
        time =
            microseconds_of([&] { require(thunk_of(*call.test.function)(session.handle(), dry.call), call.origin); });
    }
    return median(times);
}

bool time_repeated_calls(const std::vector<WorkloadCall>& calls, i64 rounds, double limit) {
    constexpr i64 calls_per_round = 1000;
    const SharedLibrary driver = SharedLibrary::open({"libcuda.so.idle"});
    if (!driver) throw std::runtime_error("cannot load libcuda.so.idle, which belongs beside the library");
    long (*launches)() = nullptr;
    driver.require(launches, "idle_driver_launches");
    setenv("ANYBLAS_DEVICE", "cuda:0", 1);
    Session session;
    print_device(session);

    // The calls take turns, so that a neighbour who slows the machine for a while cannot own one call's median.
    std::vector<std::vector<double>> times(calls.size());
    std::vector<long> launches_each(calls.size());
    for (i64 round = 0; round < rounds; ++round) {
        for (size_t i = 0; i < calls.size(); ++i) {
            const WorkloadCall& call = calls[i];
            const DryCall dry(call.test);
            const Thunk thunk = thunk_of(*call.test.function);
            configure_handle(session.handle(), call.run);
            session.set_pointer_mode(call.test.device_scalars);
            require(thunk(session.handle(), dry.call), call.origin);
            const long earlier = launches();
            times[i].push_back(
                microseconds_of([&] { repeat_call(thunk, session.handle(), dry.call, calls_per_round); }) /
                calls_per_round);
            if (launches() == earlier) throw std::runtime_error(fmt::format("{} launches nothing", call.origin));
            launches_each[i] = (launches() - earlier) / calls_per_round;
        }
    }

    fmt::print("{:>9} {:>9} {:>9} {:>9}  call\n", "median us", "least us", "unseen us", "launches");
    bool all_within = true;
    for (size_t i = 0; i < calls.size(); ++i) {
        fmt::print("{:9.3f} {:9.3f} {:9.1f} {:9}  {}\n", median(times[i]), std::ranges::min(times[i]),
                   unseen_microseconds(calls[i]), launches_each[i], calls[i].test.bench_line());
        all_within &= median(times[i]) < limit;
    }
    return all_within;
}

// As a program would have, before it turns to a BLAS.
void make_cuda_context() {
    const char* named = std::getenv("ANYBLAS_DEVICE");
    const std::string id = named != nullptr && *named != 0 ? named : "cuda";
    if (!id.starts_with("cuda")) return;
    const SharedLibrary library = SharedLibrary::open({"libcuda.so.1"});
    if (!library) return;
    const cuda::Driver driver(library);
    cuda::ContextHandle context = nullptr;
    driver.check(driver.init(0), "start");
    driver.check(driver.retain_primary_context(&context, id.starts_with("cuda:") ? std::stoi(id.substr(5)) : 0),
                 "create a context");
    driver.check(driver.push_context(context), "use a context");
}

bool time_first_call(const WorkloadCall& call, bool has_heading, double limit) {
    make_cuda_context();
    std::unique_ptr<Session> session;
    const double handle_ms = microseconds_of([&] { session = std::make_unique<Session>(); }) / 1e3;
    configure_handle(session->handle(), call.run);
    Operands operands(*session, call.test);
    const double call_ms = microseconds_of([&] {
                               require(operands.run(), call.origin);
                               session->synchronize();
                           }) /
                           1e3;
    const Verdict verdict = check(operands);
    if (!verdict.is_right())
        throw std::runtime_error(fmt::format("{}: wrong result: {}", call.origin, verdict.failure));
    if (has_heading) {
        print_device(*session);
        fmt::print("{:>9} {:>9} {:>9}  call\n", "total ms", "handle", "call");
    }
    fmt::print("{:9.1f} {:9.1f} {:9.1f}  {}\n", handle_ms + call_ms, handle_ms, call_ms, call.test.bench_line());
    return handle_ms + call_ms < limit;
}

// Each in a process of its own. This one makes no handle, so its children inherit no catalog and no context.
bool time_first_calls(const std::vector<WorkloadCall>& calls, double limit) {
    bool all_within = true;
    for (const WorkloadCall& call : calls) {
        const pid_t child = fork();
        if (child == 0) std::exit(time_first_call(call, &call == calls.data(), limit) ? 0 : 1);
        int status = 0;
        if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) > 1) {
            throw std::runtime_error(fmt::format("the process for {} failed", call.origin));
        }
        all_within &= WEXITSTATUS(status) == 0;
    }
    return all_within;
}

bool run(int argc, char** argv) {
    CommandLine line("anyblas-latency", "Times repeated calls on a CUDA driver that does nothing.");
    bool first = false;
    i64 rounds = 101;
    double limit = 0.5;
    line.flag("--first", first, "Instead times a new process's handle and first call, on the real device");
    line.option("--rounds", rounds, "Rounds of 1,000 repeated calls");
    line.option("--limit", limit, "Microseconds that a repeated call may take; with --first, milliseconds: 50");
    const WorkloadFlags workload(line);
    line.parse(argc, argv);
    if (workload.path().empty()) throw std::runtime_error("give one of --replay, --yaml and --csv; see --help");
    if (rounds < 1 || rounds > 1'000'000) throw std::runtime_error("--rounds must be from 1 to 1000000");
    if (!(limit > 0)) throw std::runtime_error("--limit must be positive");
    if (first && !line.is_given("--limit")) limit = 50;

    const std::vector<WorkloadCall> calls = workload.read();
    const bool all_within = first ? time_first_calls(calls, limit) : time_repeated_calls(calls, rounds, limit);
    fmt::print("{} under {} {}\n", all_within ? "PASS: every call is" : "FAIL: not every call is", limit,
               first ? "ms" : "us");
    return all_within;
}

}  // namespace
}  // namespace anyblas::clients

int main(int argc, char** argv) {
    return anyblas::clients::exit_code_of("anyblas-latency", anyblas::clients::run, argc, argv);
}
