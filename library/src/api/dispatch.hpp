// The one way from every BLAS entry point to its routine.
#pragma once

#include "api/functions.hpp"
#include "api/handle.hpp"

namespace anyblas {

// Checks the arguments in rocBLAS's order and queues the work. When the context is dry, arrays and results hold
// made-up addresses: a routine must then touch none of them.
using Routine = rocblas_status(Handle& handle, const Call& call);

rocblas_status dispatch(Handle* handle, const Function& function, Routine& routine, Call& call) noexcept;

}  // namespace anyblas
