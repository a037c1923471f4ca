#include "runtime/cuda_driver.hpp"

#include <fmt/core.h>

namespace anyblas::cuda {
namespace {

Failure failure_of(Result result) {
    switch (result) {
        case 2:    // out of memory
        case 701:  // a launch is out of resources
            return Failure::out_of_memory;
        case 3:    // not initialised
        case 100:  // no device
        case 101:  // invalid device
        case 201:  // invalid context
        case 400:  // invalid handle
        case 709:  // the context was destroyed
            return Failure::bad_device;
        default: return Failure::internal;
    }
}

}  // namespace

Driver::Driver(const SharedLibrary& library) {
    library.require(init, "cuInit");
    library.require(error_string, "cuGetErrorString");
    library.require(device_count, "cuDeviceGetCount");
    library.require(device_name, "cuDeviceGetName");
    library.require(device_attribute, "cuDeviceGetAttribute");
    library.require(retain_primary_context, "cuDevicePrimaryCtxRetain");
    library.require(current_context, "cuCtxGetCurrent");
    library.require(device_of_context, "cuCtxGetDevice");
    library.require(push_context, "cuCtxPushCurrent_v2");
    library.require(pop_context, "cuCtxPopCurrent_v2");
    library.require(exchange_capture_mode, "cuThreadExchangeStreamCaptureMode");
    library.require(allocate, "cuMemAlloc_v2");
    library.require(release, "cuMemFree_v2");
    library.require(pointer_attribute, "cuPointerGetAttribute");
    library.require(copy, "cuMemcpyAsync");
    library.require(copy_2d, "cuMemcpy2DAsync_v2");
    library.require(fill_bytes, "cuMemsetD8Async");
    library.require(create_stream, "cuStreamCreate");
    library.require(destroy_stream, "cuStreamDestroy_v2");
    library.require(synchronize, "cuStreamSynchronize");
    library.require(capture_info, "cuStreamGetCaptureInfo_v2");
    library.require(create_event, "cuEventCreate");
    library.require(destroy_event, "cuEventDestroy_v2");
    library.require(record_event, "cuEventRecord");
    library.require(wait_for_event, "cuEventSynchronize");
    library.require(elapsed_milliseconds, "cuEventElapsedTime");
    library.require(load_module, "cuModuleLoadData");
    library.require(find_function, "cuModuleGetFunction");
    library.require(function_attribute, "cuFuncGetAttribute");
    library.require(set_function_attribute, "cuFuncSetAttribute");
    library.require(launch, "cuLaunchKernel");
    library.find(context_id, "cuCtxGetId");
    library.find(stream_id, "cuStreamGetId");
    library.find(load_function, "cuFuncLoad");
    library.find(launch_with_attributes, "cuLaunchKernelEx");
    library.find(encode_tensor_map, "cuTensorMapEncodeTiled");
}

const char* Driver::describe(Result result) const {
    const char* text = nullptr;
    return error_string(result, &text) == 0 ? text : "unknown error";
}

void Driver::fail(Result result, const char* doing) const {
    throw Error(failure_of(result), fmt::format("CUDA could not {}: {} ({})", doing, describe(result), result));
}

}  // namespace anyblas::cuda
