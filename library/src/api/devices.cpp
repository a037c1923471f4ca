// anyblas.h: devices and their memory.
#include <anyblas/anyblas.h>

#include "api/handle.hpp"
#include "api/status.hpp"

using namespace anyblas;

namespace {

anyblas_device_info public_info(const DeviceInfo& device) {
    anyblas_device_info info{};
    device.id.copy(info.id, sizeof info.id - 1);
    device.isa.copy(info.isa, sizeof info.isa - 1);
    device.name.copy(info.name, sizeof info.name - 1);
    return info;
}

}  // namespace

rocblas_status anyblas_get_device_count(int* count) {
    if (!count) return rocblas_status_invalid_pointer;
    return guarded(__func__, [&] { *count = static_cast<int>(list_devices().size()); });
}

rocblas_status anyblas_get_device_info(int index, anyblas_device_info* info) {
    if (!info) return rocblas_status_invalid_pointer;
    return guarded(__func__, [&] {
        const std::vector<DeviceInfo> devices = list_devices();
        if (index < 0 || index >= std::ssize(devices)) return rocblas_status_invalid_value;
        *info = public_info(devices[index]);
        return rocblas_status_success;
    });
}

rocblas_status anyblas_get_handle_device(rocblas_handle handle, anyblas_device_info* info) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!info) return rocblas_status_invalid_pointer;
    return guarded(__func__, [&] { *info = public_info(handle->context.device().info()); });
}

rocblas_status anyblas_malloc(rocblas_handle handle, void** memory, size_t bytes) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!memory) return rocblas_status_invalid_pointer;
    *memory = nullptr;
    if (bytes == 0) return rocblas_status_success;
    return guarded(__func__, [&] { *memory = handle->context.device().allocate(bytes); });
}

rocblas_status anyblas_free(rocblas_handle handle, void* memory) {
    if (!handle) return rocblas_status_invalid_handle;
    if (!memory) return rocblas_status_success;
    const rocblas_status status = anyblas_synchronize(handle);
    handle->context.device().release(memory);
    return status;
}

rocblas_status anyblas_memcpy(rocblas_handle handle, void* to, const void* from, size_t bytes) {
    if (!handle) return rocblas_status_invalid_handle;
    if (bytes == 0) return rocblas_status_success;
    if (!to || !from) return rocblas_status_invalid_pointer;
    return guarded(__func__, [&] {
        Context& context = handle->context;
        context.device().copy({to, bytes, from, bytes, bytes}, context.stream);
        context.device().synchronize(context.stream);
    });
}

rocblas_status anyblas_synchronize(rocblas_handle handle) {
    if (!handle) return rocblas_status_invalid_handle;
    return guarded(__func__, [&] { handle->context.device().synchronize(handle->context.stream); });
}
