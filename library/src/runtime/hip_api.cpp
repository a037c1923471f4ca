#include "runtime/hip_api.hpp"

#include <fmt/core.h>

#include "runtime/error.hpp"

namespace anyblas::hip {
namespace {

Failure failure_of(Status status) {
    switch (status) {
        case Status::out_of_memory:
        case Status::launch_out_of_resources: return Failure::out_of_memory;
        case Status::bad_device_pointer: return Failure::bad_pointer;
        case Status::no_code_for_gpu: return Failure::code_refused;
        case Status::not_initialized:
        case Status::no_device:
        case Status::bad_device:
        case Status::bad_handle:
        case Status::context_destroyed: return Failure::bad_device;
        default: return Failure::internal;
    }
}

}  // namespace

Api::Api(const SharedLibrary& library) : library(library) {
    library.require(take_last_error, "hipGetLastError");
    library.require(status_name, "hipGetErrorName");
    library.require(device_count, "hipGetDeviceCount");
    library.require(properties, "hipGetDeviceProperties");
    library.require(attribute, "hipDeviceGetAttribute");
    library.require(current_device, "hipGetDevice");
    library.require(set_device, "hipSetDevice");
    library.require(exchange_capture_mode, "hipThreadExchangeStreamCaptureMode");
    library.require(allocate, "hipMalloc");
    library.require(release, "hipFree");
    library.require(pointer_attributes, "hipPointerGetAttributes");
    library.require(copy, "hipMemcpyAsync");
    library.require(copy_rows, "hipMemcpy2DAsync");
    library.require(fill, "hipMemsetAsync");
    library.require(load_module, "hipModuleLoadData");
    library.require(find_function, "hipModuleGetFunction");
    library.require(launch, "hipModuleLaunchKernel");
    library.require(create_stream, "hipStreamCreateWithFlags");
    library.require(destroy_stream, "hipStreamDestroy");
    library.require(stream_flags, "hipStreamGetFlags");
    library.require(capture_info, "hipStreamGetCaptureInfo");
    library.require(synchronize, "hipStreamSynchronize");
    library.require(create_event, "hipEventCreate");
    library.require(destroy_event, "hipEventDestroy");
    library.require(record_event, "hipEventRecord");
    library.require(wait_for_event, "hipEventSynchronize");
    library.require(elapsed_milliseconds, "hipEventElapsedTime");

    Status (*runtime_version)(int*) = nullptr;
    library.require(runtime_version, "hipRuntimeGetVersion");
    succeeds(runtime_version(&version));  // may fail where there is no GPU, which the count of devices then tells
}

bool Api::succeeds(Status status) const {
    if (status != Status::success) take_last_error();
    return status == Status::success;
}

void Api::check(Status status, const char* doing) const {
    if (succeeds(status)) return;
    throw Error(failure_of(status), fmt::format("HIP could not {}: {}", doing, status_name(status)));
}

}  // namespace anyblas::hip
