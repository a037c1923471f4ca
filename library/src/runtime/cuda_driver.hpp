// The part of the CUDA driver API that we use, declared here so that the build needs no toolkit.
#pragma once

#include <cstddef>

#include "runtime/device.hpp"
#include "runtime/shared_library.hpp"

namespace anyblas::cuda {

using Result = int;
using ContextHandle = void*;
using Module = void*;
using Function = void*;

enum DeviceAttribute : int {
    warp_size = 10,
    clock_khz = 13,
    multiprocessors = 16,
    memory_clock_khz = 36,
    memory_bus_bits = 37,
    capability_major = 75,
    capability_minor = 76,
};
enum FunctionAttribute : int { virtual_architecture = 5, max_dynamic_shared_bytes = 8 };
enum MemoryType : int { device_memory = 2, unified_memory = 4 };
inline constexpr int pointer_memory_type = 2;
inline constexpr int relaxed_capture_mode = 2;
inline constexpr unsigned non_blocking_stream = 1;

struct Copy2d {
    struct Side {
        size_t x_bytes = 0, y = 0;
        MemoryType memory_type = unified_memory;
        const void* host = nullptr;
        const void* address = nullptr;
        void* array = nullptr;
        size_t pitch = 0;
    };
    Side from, to;
    size_t row_bytes = 0, rows = 0;
};
static_assert(sizeof(Copy2d) == 128);

struct LaunchAttribute {
    enum Id : int { cluster_size = 4, may_overlap_previous = 6 } id;
    alignas(8) unsigned value[16];
};
static_assert(sizeof(LaunchAttribute) == 72);

struct LaunchConfig {
    unsigned grid[3], block[3], shared_bytes;
    Stream stream;
    LaunchAttribute* attributes;
    unsigned attribute_count;
};

struct Driver {
    explicit Driver(const SharedLibrary& library);

    // Throws the Failure that matches a result other than success.
    void check(Result result, const char* doing) const {
        if (result != 0) fail(result, doing);
    }
    [[noreturn]] void fail(Result result, const char* doing) const;
    const char* describe(Result result) const;

    Result (*init)(unsigned);
    Result (*error_string)(Result, const char**);
    Result (*device_count)(int*);
    Result (*device_name)(char*, int, int);
    Result (*device_attribute)(int*, DeviceAttribute, int);
    Result (*retain_primary_context)(ContextHandle*, int);
    Result (*current_context)(ContextHandle*);
    Result (*device_of_context)(int*);
    Result (*push_context)(ContextHandle);
    Result (*pop_context)(ContextHandle*);
    Result (*exchange_capture_mode)(int*);
    Result (*allocate)(void**, size_t);
    Result (*release)(void*);
    Result (*pointer_attribute)(void*, int, const void*);
    Result (*copy)(void*, const void*, size_t, Stream);
    Result (*copy_2d)(const Copy2d*, Stream);
    Result (*fill_bytes)(void*, unsigned char, size_t, Stream);
    Result (*create_stream)(Stream*, unsigned);
    Result (*destroy_stream)(Stream);
    Result (*synchronize)(Stream);
    Result (*capture_info)(Stream, int*, u64*, void*, void*, void*);
    Result (*create_event)(Event*, unsigned);
    Result (*destroy_event)(Event);
    Result (*record_event)(Event, Stream);
    Result (*wait_for_event)(Event);
    Result (*elapsed_milliseconds)(float*, Event, Event);
    Result (*load_module)(Module*, const void*);
    Result (*find_function)(Function*, Module, const char*);
    Result (*function_attribute)(int*, FunctionAttribute, Function);
    Result (*set_function_attribute)(Function, FunctionAttribute, int);
    Result (*launch)(Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, void**,
                     void**);

    // Null in a driver before CUDA 12.
    Result (*context_id)(ContextHandle, u64*);
    Result (*stream_id)(Stream, u64*);
    Result (*load_function)(Function);
    Result (*launch_with_attributes)(const LaunchConfig*, Function, void**, void**);
    Result (*encode_tensor_map)(TensorMap*, int data_type, u32 rank, void* address, const u64* extents,
                                const u64* strides, const u32* box, const u32* element_strides, int interleave,
                                int swizzle, int l2_promotion, int out_of_bounds_fill);
};

}  // namespace anyblas::cuda
