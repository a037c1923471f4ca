// rocblas-bench's output for one call.
#pragma once

#include "common/bench_flags.hpp"
#include "common/check.hpp"

namespace anyblas::clients {

// A line of column names and a line of values. `verdict` is null if the result was not checked.
void print_csv(const Model& model, const RunOptions& run, double microseconds, const Verdict* verdict);

}  // namespace anyblas::clients
