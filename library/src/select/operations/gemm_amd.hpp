// GEMM's kernels for AMD's matrix, dot-product and packed instructions, and their cost models.
#pragma once

#include <vector>

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> amd_gemm_kernels();

}  // namespace anyblas
