#include "api/private.hpp"

#include "api/handle.hpp"
#include "api/status.hpp"
#include "select/selector.hpp"

using namespace anyblas;

rocblas_status anyblas_private_list_devices(std::vector<DeviceInfo>* devices) {
    return guarded(__func__, [&] { *devices = list_devices(); });
}

Device* anyblas_private_device(rocblas_handle handle) { return &handle->context.device(); }

Context* anyblas_private_context(rocblas_handle handle) { return &handle->context; }

void anyblas_private_record_decisions(rocblas_handle handle, std::vector<Decision>* decisions) {
    handle->context.decisions = decisions;
}

void anyblas_private_start_dry_run(rocblas_handle handle) { handle->context.start_dry_run(); }

int64_t anyblas_private_stop_dry_run(rocblas_handle handle) { return handle->context.stop_dry_run(); }

void anyblas_private_catalog(rocblas_handle handle, std::string* origin, std::span<const Solution>* solutions) {
    *origin = handle->context.selector().origin();
    *solutions = handle->context.selector().solutions();
}

rocblas_status anyblas_private_add_side_catalog(rocblas_handle handle, const std::string* bytes) {
    return guarded(__func__, [&] { handle->context.selector().add_side_catalog(*bytes); });
}
