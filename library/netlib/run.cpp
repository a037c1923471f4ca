// The way of one classic call: netlib's checks, then the rocBLAS function of the same name, on the host or on a GPU.
#include <cmath>
#include <cstdlib>

#include "api/routines.hpp"
#include "api/status.hpp"
#include "netlib/arguments.hpp"
#include "netlib/host_handle.hpp"
#include "netlib/offload.hpp"
#include "netlib/row_major.hpp"

namespace anyblas::netlib {
namespace {

// rocBLAS's nrm2 gives 0 unless the increment is positive; netlib's takes any.
rocblas_status norm_of_any_vector(const Entry& entry, Handle& host, Call& call) {
    const i64 repeats = call.x.ld == 0 ? std::exchange(call.n, 1) : 1;
    call.x.ld = max<i64>(std::abs(call.x.ld), 1);
    const rocblas_status status = dispatch(&host, entry.function, entry.routine, call);
    if (status != rocblas_status_success) return status;
    if (call.result.type == rocblas_datatype_f32_r) {
        *static_cast<f32*>(call.result.data) *= std::sqrt(static_cast<f64>(repeats));
    } else {
        *static_cast<f64*>(call.result.data) *= std::sqrt(static_cast<f64>(repeats));
    }
    return status;
}

rocblas_status run_column_major(const Entry& entry, Call& call) {
    Handle& host = host_handle();
    if (&entry.routine == &api::nrm2 && call.x.ld <= 0 && call.n > 0) return norm_of_any_vector(entry, host, call);
    if (entry.is_level3() && offload(entry, host, call)) return rocblas_status_success;
    return dispatch(&host, entry.function, entry.routine, call);
}

// The interface has no status, and the caller would take whatever the output holds for the result.
[[noreturn, gnu::cold]] void give_up(const Entry& entry) {
    guarded(entry.fortran_name, [] {
        throw Error(Failure::internal, "cannot compute this call, and the BLAS interface cannot say so: aborting");
    });
    std::abort();
}

}  // namespace

void run(const Entry& entry, Caller caller, Call& call) {
    entry.function.complete(call);
    if (!accept_arguments(entry, caller, call)) return;
    const rocblas_status status = guarded(entry.fortran_name, [&] {
        if (caller != Caller::row_major) return run_column_major(entry, call);
        ColumnMajorTwin twin(entry, call);
        return run_column_major(entry, twin.call);
    });
    if (status == rocblas_status_invalid_pointer) return report_null_pointer(entry, caller, call);
    if (status != rocblas_status_success) give_up(entry);
}

}  // namespace anyblas::netlib
