// How many threads a host kernel should use. There, Machine::launch_microseconds is the cost of handing out shares.
#pragma once

#include <algorithm>
#include <cmath>

#include "select/plans.hpp"

namespace anyblas {

// Threads claim their shares one after another, each fetching the counter from another core's cache.
inline double threading_microseconds(const Machine& machine, i64 threads) {
    return threads > 1 ? machine.launch_microseconds * (1 + threads / 8.0) : 0;
}

// For work that takes one thread this long and divides evenly.
inline i64 threads_worth_using(const Machine& machine, double microseconds) {
    const double fastest = std::sqrt(8 * microseconds / machine.launch_microseconds);
    const auto threads = static_cast<i64>(std::max(1.0, std::min(machine.compute_units, fastest)));
    return microseconds / threads + threading_microseconds(machine, threads) < microseconds ? threads : 1;
}

}  // namespace anyblas
