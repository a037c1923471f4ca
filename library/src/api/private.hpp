// What the library exports for its own clients. None of it is promised to stay.
#pragma once

#include <rocblas/internal/rocblas-export.h>
#include <rocblas/internal/rocblas-types.h>

#include <span>
#include <string>
#include <vector>

#include "runtime/device.hpp"
#include "select/decision.hpp"

namespace anyblas {
class Context;
}

// Handles must not be null.
extern "C" {

ROCBLAS_EXPORT rocblas_status anyblas_private_list_devices(std::vector<anyblas::DeviceInfo>* devices);
// The device must outlive the handle. It may be the client's own stand-in.
ROCBLAS_EXPORT rocblas_status anyblas_private_create_handle(rocblas_handle* handle, anyblas::Device* device);

// Its members are virtual, so a client may call them; they throw anyblas::Error.
ROCBLAS_EXPORT anyblas::Device* anyblas_private_device(rocblas_handle handle);
// A client can use only its inline members.
ROCBLAS_EXPORT anyblas::Context* anyblas_private_context(rocblas_handle handle);

// Appends every later choice to `decisions`; null stops that.
ROCBLAS_EXPORT void anyblas_private_record_decisions(rocblas_handle handle, std::vector<anyblas::Decision>* decisions);

// In a dry run calls check and choose as usual, but launch nothing, and their arrays may be null.
ROCBLAS_EXPORT void anyblas_private_start_dry_run(rocblas_handle handle);
// Returns the bytes of scratch that the calls would have needed.
ROCBLAS_EXPORT int64_t anyblas_private_stop_dry_run(rocblas_handle handle);

// See Selector::add_side_catalog.
ROCBLAS_EXPORT rocblas_status anyblas_private_add_side_catalog(rocblas_handle handle, const std::string* bytes);

// Where the handle's solutions come from, and what they are.
ROCBLAS_EXPORT void anyblas_private_catalog(rocblas_handle handle, std::string* origin,
                                            std::span<const anyblas::Solution>* solutions);
}
