// The choices in the file that ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH names.
#pragma once

#include "api/call.hpp"
#include "api/handle.hpp"
#include "blas/gemm.hpp"

namespace anyblas {

// Null if the variable is not set, or its file cannot be read. A process reads the file once.
const GemmOverrides* gemm_overrides_in_environment();

// False if no row is for this call, or its solution cannot run it; nothing has then been launched.
bool run_overridden(const GemmOverrides& overrides, Context& context, const Call& call, const Gemm& product);

}  // namespace anyblas
