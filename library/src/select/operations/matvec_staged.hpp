// The matrix-vector kernel that works from shared memory.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

KernelTemplate staged_matvec_kernel();

}  // namespace anyblas
