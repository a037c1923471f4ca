// GEMM's kernel for the CPU, and its cost model.
#pragma once

#include <vector>

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> host_gemm_kernels();

}  // namespace anyblas
