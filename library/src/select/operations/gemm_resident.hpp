// The kernel that holds a whole small product in a block's shared memory.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> resident_gemm_kernels();

}  // namespace anyblas
