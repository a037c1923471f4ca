// The logs that ROCBLAS_LAYER asks for. docs/logs.md has their formats. Nothing here touches the device.
#pragma once

#include "api/functions.hpp"
#include "api/handle.hpp"

namespace anyblas {

// Null if `layer` has no log's bit.
std::shared_ptr<const Logs> open_logs(i64 layer);

// These three are for a handle that has logs.
void log_call(const Handle& handle, const Function& function, const Call& call);
bool logs_kernels(const Handle& handle);
void log_kernels(const Handle& handle, std::span<const Decision> decisions);

void write_trace(const Handle& handle, const char* function) noexcept;
void write_trace(const Handle& handle, const char* function, i64 value) noexcept;
void write_trace(const Handle& handle, const char* function, const void* address) noexcept;

// Traces a call that makes, ends, sets or asks a handle, which may be null.
template <class... Value>
void trace(const Handle* handle, const char* function, Value... value) {
    if (handle && handle->logs) [[unlikely]]
        write_trace(*handle, function, value...);
}

}  // namespace anyblas
