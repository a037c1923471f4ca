// GEMM's kernels for the CPU, and their cost model.
#pragma once

#include <vector>

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> host_gemm_kernels();

}  // namespace anyblas
