// The part of the HIP runtime that we use, declared here so that the build needs no ROCm. Every number and layout in
// this file is the same from ROCm 5.2 to 7.x.
#pragma once

#include <cstddef>

#include "runtime/device.hpp"
#include "runtime/shared_library.hpp"

namespace anyblas::hip {

enum class Status : int {
    success = 0,
    out_of_memory = 2,
    not_initialized = 3,
    bad_device_pointer = 17,
    no_device = 100,
    bad_device = 101,
    no_code_for_gpu = 209,
    bad_handle = 400,
    launch_out_of_resources = 701,
    context_destroyed = 709,  // also an unknown stream
};

using Module = void*;
using Function = void*;

enum class Attribute : int { clock_khz = 5, multiprocessors = 63, wave_size = 87 };

// What the unsuffixed hipGetDeviceProperties fills. ROCm 6.0 gave its larger struct a symbol of its own.
struct alignas(8) Properties {
    char name[256];
    char unused[140];
    char isa[256];  // such as "gfx942:sramecc+:xnack-"
    char also_unused[140];
};
static_assert(sizeof(Properties) == 792 && offsetof(Properties, isa) == 396);

struct PointerAttributes {
    int memory_type;  // renumbered in ROCm 6.0, so it is not used
    int device;
    void* device_address;
    void* host_address;
    int is_managed;
    unsigned flags;
};

constexpr int version_number(int major, int minor) { return major * 10'000'000 + minor * 100'000; }

struct Api {
    explicit Api(const SharedLibrary& library);

    // From ROCm 7.0 a failure stays until it is read, and would surface in the program's next check. So every status
    // passes through one of these two.
    bool succeeds(Status status) const;
    void check(Status status, const char* doing) const;

    SharedLibrary library;
    int version = 0;

    Status (*take_last_error)();
    const char* (*status_name)(Status);
    Status (*device_count)(int*);
    Status (*properties)(Properties*, int device);
    Status (*attribute)(int*, Attribute, int device);
    Status (*current_device)(int*);
    Status (*set_device)(int);
    Status (*exchange_capture_mode)(int*);

    Status (*allocate)(void**, size_t);
    Status (*release)(void*);
    Status (*pointer_attributes)(PointerAttributes*, const void*);
    Status (*copy)(void* to, const void* from, size_t bytes, int direction, Stream);
    Status (*copy_rows)(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows,
                        int direction, Stream);
    Status (*fill)(void*, int value, size_t bytes, Stream);

    Status (*load_module)(Module*, const void* image);
    Status (*find_function)(Function*, Module, const char* name);
    Status (*launch)(Function, u32 blocks_x, u32, u32, u32 threads_x, u32, u32, u32 dynamic_shared_bytes, Stream,
                     void** parameters, void** extra);

    Status (*create_stream)(Stream*, unsigned flags);
    Status (*destroy_stream)(Stream);
    Status (*stream_flags)(Stream, unsigned*);
    Status (*capture_info)(Stream, int* status, u64* id);
    Status (*synchronize)(Stream);

    Status (*create_event)(Event*);
    Status (*destroy_event)(Event);
    Status (*record_event)(Event, Stream);
    Status (*wait_for_event)(Event);
    Status (*elapsed_milliseconds)(float*, Event start, Event stop);
};

}  // namespace anyblas::hip
