// The one interface between the library and whatever runs its kernels.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "args/gemm_tensor.hpp"
#include "runtime/error.hpp"
#include "runtime/kernel_spec.hpp"

namespace anyblas {

using Stream = void*;  // the runtime's own handles; null is the default stream
using Event = void*;

// HIP and CUDA give each thread its own stream under this one handle.
inline bool is_per_thread(Stream stream) { return reinterpret_cast<u64>(stream) == 2; }

struct DeviceInfo {
    std::string id;    // "cuda:0", "hip:1", "host", "sim:gfx1010"
    std::string name;  // for people only: nothing is selected by it
    std::string isa;   // "sm_90", "gfx1010", "cpu-avx512", "cpu-avx2" or "cpu-generic"
    // 0 where the device does not say; the logic's `hardware` section fills in.
    int compute_units = 0;  // threads on the host
    int wave_size = 0;
    double clock_mhz = 0;
    double memory_gbs = 0;
};

inline bool is_host_isa(std::string_view isa) { return isa.starts_with("cpu-"); }
inline bool is_nvidia_isa(std::string_view isa) { return isa.starts_with("sm_"); }

// A loaded kernel, valid for the rest of the process. Only the device that made it knows what it points to.
using Kernel = const void*;

// A compiled module. Its bytes stay valid, and in place, for the rest of the process.
struct CodeImage {
    std::span<const char> bytes;
    int shared_bytes = 0;  // of the kernel asked for
};

struct Launch {
    u32 blocks = 1;  // at most max_blocks; on the host, the threads to use
    u32 threads = 1;
    u32 cluster = 1;
    // On sm_90, up to most_padded_bytes: a block takes at least this much shared memory, so that fewer fit in a unit
    // or because the problem decides what it needs.
    u32 padded_bytes = 0;
    static constexpr int most_padded_bytes = 116 * 1024;
};
// Blocks times threads must stay below 2^32 on AMD. Kernels loop over whatever work is left.
inline constexpr i64 max_blocks = i64{1} << 21;

// `rows` runs of `row_bytes`, between any two of host and device memory.
struct Copy {
    void* to = nullptr;
    size_t to_pitch = 0;
    const void* from = nullptr;
    size_t from_pitch = 0;
    size_t row_bytes = 0, rows = 1;
};

// A strided batch of matrices, and the box of it that one instruction of Hopper's copy engine moves.
struct TensorShape {
    void* address = nullptr;
    int element_bytes = 0;
    u64 extents[4] = {};       // contiguous dimension, other dimension, and two for the batch
    u64 stride_bytes[3] = {};  // of all but the first
    u32 box[2] = {};
};

// Every member may be called from any thread, and reports a failure by throwing Error. Loading and allocating are
// safe while a stream is being captured.
class Device {
public:
    virtual ~Device() = default;

    virtual const DeviceInfo& info() const = 0;

    // Aligned to 256 bytes.
    virtual void* allocate(size_t bytes) = 0;
    // Waits for the work that may still use it.
    virtual void release(void* memory) noexcept = 0;
    virtual bool is_device_memory(const void* address) = 0;

    // These three are queued on the stream.
    virtual void copy(const Copy& copy, Stream stream) = 0;
    virtual void fill_zero(void* memory, size_t bytes, Stream stream) = 0;
    virtual void launch(Kernel kernel, const Launch& launch, const void* args, Stream stream) = 0;

    virtual void synchronize(Stream stream) = 0;
    // Distinct for each graph capture; 0 when the stream is not being captured.
    virtual u64 capture_id(Stream /*stream*/) { return 0; }
    // Tells a stream from a destroyed one that had the same handle, on a device where that one's work may go on.
    virtual u64 stream_id(Stream /*stream*/) { return 0; }
    virtual bool is_valid_stream(Stream /*stream*/) { return true; }

    // Both throw Failure::code_refused when the kernel cannot be had that way.
    virtual Kernel load(const KernelSpec& spec, const CodeImage& image) = 0;
    virtual Kernel build(const KernelSpec& spec) = 0;
    // False on a device that builds every kernel, and has no use for a catalog's code.
    virtual bool loads_code() const { return true; }

    virtual TensorMap encode_tensor_map(const TensorShape& /*shape*/) {
        throw Error(Failure::code_refused, "this device has no tensor copy engine");
    }

    // For rocblas_set_start_stop_events, and for the clients' timing.
    virtual Event create_event() = 0;
    virtual void destroy_event(Event event) noexcept = 0;
    virtual void record(Event event, Stream stream) = 0;
    // Waits for `stop`.
    virtual double elapsed_microseconds(Event start, Event stop) = 0;
    // A stream that does not wait for the default one. Devices that run each call at once have only the null stream.
    virtual Stream create_stream() { return nullptr; }
    virtual void destroy_stream(Stream /*stream*/) noexcept {}
};

// The GPUs of one vendor. Devices live for the rest of the process.
class GpuRuntime {
public:
    virtual ~GpuRuntime() = default;

    // Whether the program has opened this runtime itself, so that its pointers are this vendor's.
    virtual bool is_used_by_program() = 0;
    // 0 when the runtime is not installed or finds no GPU.
    virtual int device_count() = 0;
    virtual DeviceInfo describe(int index) = 0;
    virtual Device& device(int index) = 0;
    // The calling thread's device, by the runtime's own rules.
    virtual Device& current_device() = 0;
};

// Every device of this machine, GPUs first.
std::vector<DeviceInfo> list_devices();
// By id; "cuda" and "hip" alone mean that runtime's current device.
Device& find_device(std::string_view id);
// ANYBLAS_DEVICE; else the current device of a runtime that the program uses; else the first GPU; else the host.
Device& default_device();

}  // namespace anyblas
