// The matrix-vector kernel for general matrices.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

KernelTemplate dense_matvec_kernel();

}  // namespace anyblas
