// ROCBLAS_CHECK_NUMERICS: a debugging aid that looks for NaN, Inf and subnormals in a call's arrays.
#pragma once

#include "api/functions.hpp"
#include "api/handle.hpp"

namespace anyblas {

enum class Moment { before, after };

// Copies to the host what a call with legal arguments is to read, or has written, and reports on it as the handle's
// mode says. False if the mode makes what it found a failure.
bool passes_numerics_check(Handle& handle, const Function& function, const Call& call, Moment moment);

}  // namespace anyblas
