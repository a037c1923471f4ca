// rocblas-gemm-tune's CSV: GEMM calls, each with the index of a solution.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/call.hpp"

namespace anyblas {

struct GemmRow {
    // Of gemm_ex, strided or plain, with D like C. A plain one's batch above 1 means arrays of pointers.
    Call call;
    double alpha = 1, beta = 0;
    size_t line = 0;
};

inline constexpr size_t most_gemm_rows = 20'000;

// Throws Failure::bad_file with the path, the line and the cause.
std::vector<GemmRow> read_gemm_csv(const std::string& path);
// The plain rows, then the strided ones, each under their heading.
std::string gemm_csv(std::span<const GemmRow> rows);

}  // namespace anyblas
