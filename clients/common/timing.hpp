// Times calls back to back on the device, each on the next copy of the operands.
#pragma once

#include "common/operands.hpp"

namespace anyblas::clients {

// Enough to empty the caches of any current GPU between two uses of an operand.
inline constexpr double cold_cache_bytes = 200e6;

// Makes one call on that copy of the operands. Throws if it fails.
using Caller = std::function<void(size_t copy)>;

// Calls anyBLAS with `operands.calls()`, as they are at the time.
Caller library_caller(Operands& operands);

class Stopwatch {
public:
    explicit Stopwatch(Operands& operands) : operands_(operands) {}

    // Microseconds for each of `count` calls.
    double time(const Caller& caller, i64 count);
    // Warms up, and finds how many calls last about that long.
    i64 calls_in(const Caller& caller, double microseconds);
    // Each caller's median over rounds of about that length. They take turns to go first.
    std::vector<double> race(const std::vector<Caller>& callers, double round_microseconds = 20e3, int rounds = 6);

private:
    Operands& operands_;
    size_t next_copy_ = 0;
};

double median(std::vector<double> values);

// What the selector chooses for a case, from a dry run. Throws if the library rejects the call.
std::vector<Decision> decide(Session& session, const Case& test);

}  // namespace anyblas::clients
