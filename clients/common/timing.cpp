#include "common/timing.hpp"

#include <chrono>
#include <ctime>
#include <thread>

namespace anyblas::clients {
namespace {

// A host library's idle threads spin, OpenBLAS's for over 100 ms, and would take cores from its rival.
void wait_until_process_idles() {
    constexpr int naps = 100, nap_milliseconds = 10;
    for (int nap = 0; nap < naps; ++nap) {
        const std::clock_t before = std::clock();
        std::this_thread::sleep_for(std::chrono::milliseconds(nap_milliseconds));
        if (std::clock() - before < CLOCKS_PER_SEC / 1000) return;
    }
}

}  // namespace

Caller library_caller(Operands& operands) {
    operands.prepare_handle();
    const Function& function = *operands.source().function;
    return [&calls = operands.calls(), &function, thunk = thunk_of(function),
            handle = operands.session().handle()](size_t copy) {
        const rocblas_status status = thunk(handle, calls[copy]);
        if (status != rocblas_status_success) require(status, function.name);
    };
}

double Stopwatch::time(const Caller& caller, i64 count) {
    const size_t copies = operands_.calls().size();
    const double total = operands_.session().microseconds([&] {
        for (i64 i = 0; i < count; ++i) {
            caller(next_copy_);
            if (++next_copy_ == copies) next_copy_ = 0;
        }
    });
    return total / static_cast<double>(std::max<i64>(count, 1));
}

i64 Stopwatch::calls_in(const Caller& caller, double microseconds) {
    const auto count = [](double budget, double each) { return std::llround(budget / std::max(each, 0.01)); };
    time(caller, 1);
    double each = time(caller, 1);
    // A single short call is mostly latency.
    if (const i64 trial = count(microseconds / 10, each); trial > 1) each = time(caller, trial);
    return std::max<i64>(1, count(microseconds, each));
}

std::vector<double> Stopwatch::race(const std::vector<Caller>& callers, double round_microseconds, int rounds) {
    const auto let_threads_sleep = [&] {
        if (callers.size() > 1 && !operands_.session().is_gpu()) wait_until_process_idles();
    };
    std::vector<i64> counts;
    for (const Caller& caller : callers) {
        let_threads_sleep();
        counts.push_back(calls_in(caller, round_microseconds));
    }
    std::vector<std::vector<double>> times(callers.size());
    for (int round = 0; round < rounds; ++round) {
        for (size_t turn = 0; turn < callers.size(); ++turn) {
            const size_t index = (turn + round) % callers.size();
            let_threads_sleep();
            times[index].push_back(time(callers[index], counts[index]));
        }
    }
    std::vector<double> medians(times.size());
    std::ranges::transform(times, medians.begin(), median);
    return medians;
}

double median(std::vector<double> values) {
    if (values.empty()) return 0;
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

std::vector<Decision> decide(Session& session, const Case& test) {
    const DryCall dry(test);
    std::vector<Decision> decisions;
    session.set_pointer_mode(test.device_scalars);
    anyblas_private_record_decisions(session.handle(), &decisions);
    anyblas_private_start_dry_run(session.handle());
    const rocblas_status status = test.invoke(session.handle(), dry.call);
    anyblas_private_stop_dry_run(session.handle());
    anyblas_private_record_decisions(session.handle(), nullptr);
    require(status, test.function->name);
    return decisions;
}

}  // namespace anyblas::clients
