// The matrix-vector kernel for short sums.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

KernelTemplate short_matvec_kernel();

}  // namespace anyblas
