// anyblas-bandwidth: times large level 1 and gemv calls, as a share of the speed of a copy.
#include <fmt/core.h>

#include "common/check.hpp"
#include "common/timing.hpp"
#include "costs/exit_code.hpp"
#include "costs/random_calls.hpp"
#include "costs/traffic.hpp"

namespace anyblas::clients {
namespace {

// Of the copy's speed, by each count of a call's bytes.
struct Shares {
    std::string class_name;
    std::vector<double> needed, moved;
};

double copied_bytes_per_microsecond(Session& session, Memory& from, const Memory& to, i64 bytes) {
    constexpr int rounds = 7, copies = 4;
    const auto size = static_cast<size_t>(bytes);
    const u64 pattern = Random(1).next();
    from.write(0, &pattern, sizeof pattern);
    from.replicate(sizeof pattern, bytes);
    std::vector<double> times(rounds);
    for (double& time : times) {
        time = session.microseconds([&] {
            for (int copy = 0; copy < copies; ++copy)
                session.device().copy({to.data(), size, from.data(), size, size}, session.stream());
        });
    }
    return 2.0 * copies * static_cast<double>(bytes) / median(times);
}

double microseconds_of(Session& session, const Case& test, double rotated_bytes, bool verifies) {
    constexpr double round_microseconds = 1500;
    constexpr int rounds = 3;
    Operands operands(session, test, Placement::periodic, rotated_bytes);
    if (const Verdict verdict = verifies ? spot_checker(operands)() : Verdict(); !verdict.is_right()) {
        throw std::runtime_error(fmt::format("{}, in {}", verdict.failure, test.bench_line()));
    }
    return Stopwatch(operands).race({library_caller(operands)}, round_microseconds, rounds).front();
}

// Returns whether every call reaches the limit.
bool summarise(const std::vector<Shares>& classes, double limit) {
    fmt::print("\n{:22} {:>6}   {:24}{}\n", "", "", "needed bytes", "moved bytes");
    fmt::print("{:22} {:>6}{}\n", "class", "calls", "   median  worst  reach   median  worst  reach");
    bool all_reach = true;
    for (const Shares& shares : classes) {
        fmt::print("{:22} {:6}", shares.class_name, shares.needed.size());
        for (const std::vector<double>& values : {shares.needed, shares.moved}) {
            const auto reach = std::ranges::count_if(values, [&](double share) { return share >= limit; });
            fmt::print("   {:6.3f} {:6.3f} {:6}", median(values), std::ranges::min(values), reach);
            all_reach = all_reach && reach == std::ssize(values);
        }
        fmt::print("\n");
    }
    return all_reach;
}

bool run(int argc, char** argv) {
    CommandLine line("anyblas-bandwidth", "Times random level 1 and gemv calls, as a share of the speed of a copy.");
    std::string seed = "1", classes;
    i64 count = 100;
    double megabytes = 100, limit = 0.9;
    bool verifies = false;
    line.option("--seed", seed, "Any text, from which the calls are drawn");
    line.option("--class", classes, "Only these, as gemv-single,level1-pointers");
    line.option("--count", count, "Calls of each class");
    line.option("--megabytes", megabytes, "A call needs from this many to twice as many");
    line.option("--limit", limit, "The share of the copy's speed that each call must reach");
    line.flag("--verify", verifies, "Also checks a sample of each result");
    line.parse(argc, argv);
    if (count < 1 || count > 100'000) throw std::runtime_error("--count must be from 1 to 100000");
    if (!(megabytes >= 0.01 && megabytes <= 2000)) throw std::runtime_error("--megabytes must be from 0.01 to 2000");
    const double bytes = megabytes * 1e6;
    const std::vector<WorkloadCall> calls = random_calls(seed, classes, count, bytes);
    if (calls.empty()) throw std::runtime_error(fmt::format("--class {} names no class", classes));

    Session session;
    // They are held to the end: on an H100, calls are 15% slower just after gigabytes are freed.
    const i64 copied_bytes = std::llround(10 * bytes);
    Memory from(session, copied_bytes);
    const Memory to(session, copied_bytes);
    const double copy = copied_bytes_per_microsecond(session, from, to, copied_bytes);
    fmt::print("{} ({}): a copy moves {:.0f} GB/s\n\n", session.info().name, session.info().isa, copy / 1e3);
    fmt::print("{:22} {:>6} {:>6} {:>9}  call\n", "class", "needed", "moved", "us");
    std::vector<Shares> shares;
    for (const WorkloadCall& call : calls) {
        if (shares.empty() || shares.back().class_name != call.class_name) shares.push_back({call.class_name});
        const double time = microseconds_of(session, call.test, std::min(4 * bytes, 2 * cold_cache_bytes), verifies);
        const Traffic traffic = traffic_of(Model(call.test));
        const double needed = shares.back().needed.emplace_back(traffic.needed / time / copy);
        const double moved = shares.back().moved.emplace_back(traffic.moved / time / copy);
        fmt::print("{:22} {:6.3f} {:6.3f} {:9.2f}  {}\n", call.class_name, needed, moved, time, call.test.bench_line());
    }
    const bool all_reach = summarise(shares, limit);
    fmt::print("\n{} {} of the copy's speed\n", all_reach ? "PASS: every call reaches" : "FAIL: not every call reaches",
               limit);
    return all_reach;
}

}  // namespace
}  // namespace anyblas::clients

int main(int argc, char** argv) {
    return anyblas::clients::exit_code_of("anyblas-bandwidth", anyblas::clients::run, argc, argv);
}
