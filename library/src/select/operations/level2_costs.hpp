// What the planners of level 2 share. All of it is bound by memory, or by waiting for memory.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "args/level2.hpp"
#include "runtime/device.hpp"
#include "select/operations/host_threads.hpp"
#include "select/operations/level2.hpp"

namespace anyblas {

inline constexpr int level2_thread_bits = std::countr_zero<u32>(level2_threads);
inline constexpr ParameterRule level2_threads_rule{"threads", level2_threads, level2_threads, level2_threads};

// Of all entries.
inline double stored_bytes(const Problem& problem) {
    const double m = problem.m, n = problem.n, k = problem.k;
    const double elements =
        problem.has(Problem::triangular) ? (k + 1) * (n - k / 2) : std::min(m * n, k * std::min(m, n));
    return elements * problem.batch * size_of(problem.types.input);
}

// On the host, for work that `most_threads` can share.
inline Plan host_level2_plan(const Problem& problem, const Machine& machine, double passes, i64 most_threads) {
    constexpr double cycles_per_column = 20, cycles_per_entry = 100;
    const double cycles = passes * stored_bytes(problem) / machine.cache_bytes_per_cycle +
                          problem.batch * (cycles_per_entry + cycles_per_column * problem.n);
    const double alone = cycles / machine.clock_mhz;
    const i64 threads = std::min(threads_worth_using(machine, alone), most_threads);
    return {.blocks = threads, .microseconds = alone / threads + threading_microseconds(machine, threads)};
}

}  // namespace anyblas
