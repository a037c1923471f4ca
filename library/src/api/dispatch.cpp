#include "api/dispatch.hpp"

#include "api/numerics.hpp"
#include "api/status.hpp"
#include "logs/logs.hpp"

namespace anyblas {
namespace {

// A dry run accepts null pointers, which the routines' checks would refuse. Each gets an aligned address of its own.
void make_up_addresses(const Handle& handle, const Function& function, Call& call) {
    constexpr u64 spacing = u64{1} << 40;
    u64 address = 0;
    for (const Argument& argument : function.arguments) {
        if (argument.field != Field::data || argument.place == Place::host) continue;
        const bool is_read_now =
            handle.has_host_scalars() && argument.place != Place::array && argument.access != Access::out;
        void*& data = (call.*argument.array).data;
        if (!data && !is_read_now) data = reinterpret_cast<void*>(address += spacing);
    }
}

// The routine runs dry in device pointer mode, so that it reads no scalar and the size holds for any of them.
[[gnu::noinline]] rocblas_status answer_size_query(Handle& handle, const Function& function, Routine& routine,
                                                   Call& call) {
    const Override<int> mode(handle.pointer_mode, rocblas_pointer_mode_device);
    make_up_addresses(handle, function, call);
    DryRun run(handle.context);
    const rocblas_status status = routine(handle, call);
    const bool is_rejected = status == rocblas_status_invalid_value || status == rocblas_status_invalid_size;
    return is_rejected && function.checks_in_query ? status : handle.raise_queried_size(run.stop());
}

rocblas_status run_between_events(Handle& handle, Routine& routine, const Call& call) {
    Context& context = handle.context;
    if (handle.start_event) context.device().record(handle.start_event, context.stream);
    const rocblas_status status = routine(handle, call);
    if (handle.stop_event) context.device().record(handle.stop_event, context.stream);
    return status;
}

// Whether the call has legal arguments and launches something. Only then may its arrays be scanned.
bool has_work(Handle& handle, const Function& function, Routine& routine, const Call& call) {
    if (*function.bench == '\0' || handle.fitness || (call.flags & rocblas_gemm_flags_check_solution_index) != 0)
        return false;
    std::vector<Decision> decisions;
    const Override recording(handle.context.decisions, &decisions);
    const DryRun run(handle.context);
    return routine(handle, call) == rocblas_status_success && !decisions.empty();
}

[[gnu::noinline]] rocblas_status run_with_numerics_check(Handle& handle, const Function& function, Routine& routine,
                                                         const Call& call) {
    const bool is_captured = handle.context.device().capture_id(handle.context.stream) != 0;
    if (is_captured || !has_work(handle, function, routine, call)) return run_between_events(handle, routine, call);
    if (!passes_numerics_check(handle, function, call, Moment::before)) return rocblas_status_check_numerics_fail;
    const rocblas_status status = run_between_events(handle, routine, call);
    if (status != rocblas_status_success) return status;
    return passes_numerics_check(handle, function, call, Moment::after) ? status : rocblas_status_check_numerics_fail;
}

rocblas_status run(Handle& handle, const Function& function, Routine& routine, const Call& call) {
    if (handle.check_numerics != 0) return run_with_numerics_check(handle, function, routine, call);
    return run_between_events(handle, routine, call);
}

// The call is logged first, so that one which is rejected, or crashes, is there.
[[gnu::noinline]] rocblas_status run_with_logs(Handle& handle, const Function& function, Routine& routine,
                                               const Call& call) {
    log_call(handle, function, call);
    if (!logs_kernels(handle) || handle.context.decisions) return run(handle, function, routine, call);
    std::vector<Decision> decisions;
    const Override recording(handle.context.decisions, &decisions);
    const rocblas_status status = run(handle, function, routine, call);
    log_kernels(handle, decisions);
    return status;
}

}  // namespace

rocblas_status dispatch(Handle* handle, const Function& function, Routine& routine, Call& call) noexcept {
    if (!handle) return rocblas_status_invalid_handle;
    function.complete(call);
    return guarded(function.name, [&] {
        if (handle->queried_size) return answer_size_query(*handle, function, routine, call);
        if (handle->context.is_dry()) {
            make_up_addresses(*handle, function, call);
            return routine(*handle, call);
        }
        if (handle->logs) [[unlikely]]
            return run_with_logs(*handle, function, routine, call);
        return run(*handle, function, routine, call);
    });
}

}  // namespace anyblas
