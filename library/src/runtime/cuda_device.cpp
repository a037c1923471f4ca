#include "runtime/cuda_device.hpp"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <mutex>

namespace anyblas::cuda {
namespace {

// Lets this thread allocate, load and wait without ruining a graph capture elsewhere in the process.
class RelaxedCapture {
public:
    explicit RelaxedCapture(const Driver& driver) : driver_(driver) { driver_.exchange_capture_mode(&mode_); }
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() { driver_.exchange_capture_mode(&mode_); }

private:
    const Driver& driver_;
    int mode_ = relaxed_capture_mode;
};

struct LoadedKernel {
    Function function = nullptr;
    unsigned shared_bytes = 0;
    bool waits_for_earlier_kernels = false;  // see primitives/nvidia.hpp
};

class CudaDevice final : public Device {
public:
    CudaDevice(const Driver& driver, ContextHandle context, DeviceInfo info)
        : driver_(driver), context_(context), info_(std::move(info)) {}

    const DeviceInfo& info() const override { return info_; }

    void* allocate(size_t bytes) override {
        const RelaxedCapture relaxed(driver_);
        void* memory = nullptr;
        call("allocate memory", driver_.allocate, &memory, std::max<size_t>(bytes, 1));
        return memory;
    }
    void release(void* memory) noexcept override {
        const RelaxedCapture relaxed(driver_);
        attempt(driver_.release, memory);
    }
    bool is_device_memory(const void* address) override {
        int type = 0;
        return attempt(driver_.pointer_attribute, &type, pointer_memory_type, address) == 0 && type == device_memory;
    }

    void copy(const Copy& copy, Stream stream) override {
        const RelaxedCapture relaxed(driver_);
        constexpr size_t max_pitch = 0x7fffffff;
        if (copy.rows == 1 || (copy.to_pitch == copy.row_bytes && copy.from_pitch == copy.row_bytes)) {
            call("copy", driver_.copy, copy.to, copy.from, copy.row_bytes * copy.rows, stream);
        } else if (std::max(copy.to_pitch, copy.from_pitch) <= max_pitch) {
            const Copy2d rows{.from = {.address = copy.from, .pitch = copy.from_pitch},
                              .to = {.address = copy.to, .pitch = copy.to_pitch},
                              .row_bytes = copy.row_bytes,
                              .rows = copy.rows};
            call("copy", driver_.copy_2d, &rows, stream);
        } else {
            for (size_t row = 0; row < copy.rows; ++row) {
                call("copy", driver_.copy, static_cast<char*>(copy.to) + row * copy.to_pitch,
                     static_cast<const char*>(copy.from) + row * copy.from_pitch, copy.row_bytes, stream);
            }
        }
    }
    void fill_zero(void* memory, size_t bytes, Stream stream) override {
        call("clear memory", driver_.fill_bytes, memory, 0, bytes, stream);
    }

    void launch(Kernel kernel, const Launch& launch, const void* args, Stream stream) override {
        const auto& loaded = *static_cast<const LoadedKernel*>(kernel);
        void* parameters[] = {const_cast<void*>(args)};
        if (!loaded.waits_for_earlier_kernels || driver_.launch_with_attributes == nullptr) {
            call("launch a kernel", driver_.launch, loaded.function, launch.blocks, 1, 1, launch.threads, 1, 1,
                 loaded.shared_bytes, stream, parameters, nullptr);
            return;
        }
        LaunchAttribute attributes[] = {{LaunchAttribute::may_overlap_previous, {1}},
                                        {LaunchAttribute::cluster_size, {launch.cluster, 1, 1}}};
        const LaunchConfig config{{launch.blocks, 1, 1},
                                  {launch.threads, 1, 1},
                                  std::max(loaded.shared_bytes, launch.padded_bytes),
                                  stream,
                                  attributes,
                                  launch.cluster > 1 ? 2U : 1U};
        call("launch a kernel", driver_.launch_with_attributes, &config, loaded.function, parameters, nullptr);
    }

    void synchronize(Stream stream) override {
        const RelaxedCapture relaxed(driver_);
        call("finish a stream's work", driver_.synchronize, stream);
    }
    u64 capture_id(Stream stream) override {
        if (stream == nullptr) return 0;  // the default stream cannot be captured
        int status = 0;
        u64 id = 0;
        call("query a stream", driver_.capture_info, stream, &status, &id, nullptr, nullptr, nullptr);
        return status == 0 ? 0 : id + 1;
    }
    u64 stream_id(Stream stream) override {
        u64 id = 0;
        if (stream != nullptr && driver_.stream_id != nullptr)
            call("identify a stream", driver_.stream_id, stream, &id);
        return id;
    }

    Kernel load(const KernelSpec& spec, const CodeImage& image) override {
        const std::scoped_lock lock(mutex_);
        const RelaxedCapture relaxed(driver_);
        const auto accept = [&](Result result) {
            constexpr Result out_of_memory = 2;
            if (result == out_of_memory) driver_.fail(result, "load a kernel");
            if (result == 0) return;
            throw Error(Failure::code_refused,
                        fmt::format("CUDA refused {}: {}", spec.symbol, driver_.describe(result)));
        };
        Module& module = modules_[image.bytes.data()];
        if (Module fresh = nullptr; module == nullptr) {
            accept(attempt(driver_.load_module, &fresh, image.bytes.data()));
            module = fresh;
        }
        LoadedKernel loaded{.shared_bytes = static_cast<unsigned>(image.shared_bytes)};
        accept(attempt(driver_.find_function, &loaded.function, module, spec.symbol.c_str()));
        if (driver_.load_function != nullptr) accept(attempt(driver_.load_function, loaded.function));
        accept(attempt(driver_.set_function_attribute, loaded.function, max_dynamic_shared_bytes,
                       std::max(image.shared_bytes, info_.isa == "sm_90" ? Launch::most_padded_bytes : 0)));
        int architecture = 0;
        accept(attempt(driver_.function_attribute, &architecture, virtual_architecture, loaded.function));
        loaded.waits_for_earlier_kernels = architecture >= 90;
        return &kernels_.emplace_back(loaded);
    }
    Kernel build(const KernelSpec& spec) override {
        throw Error(Failure::code_refused, fmt::format("there is no code for {}", spec.symbol));
    }

    TensorMap encode_tensor_map(const TensorShape& shape) override {
        // The engine only moves bytes, so the unsigned type of that width serves: 0, 1 and 2 are 8, 16 and 32 bits.
        const int data_type = shape.element_bytes / 2;
        constexpr int no_interleave = 0, swizzle_128_bytes = 3, promote_128_bytes = 2, fill_with_zero = 0;
        const u32 box[] = {shape.box[0], shape.box[1], 1, 1}, element_strides[] = {1, 1, 1, 1};
        TensorMap map;
        call("describe a matrix", driver_.encode_tensor_map, &map, data_type, 4, shape.address, shape.extents,
             shape.stride_bytes, box, element_strides, no_interleave, swizzle_128_bytes, promote_128_bytes,
             fill_with_zero);
        return map;
    }

    Event create_event() override {
        Event event = nullptr;
        call("create an event", driver_.create_event, &event, 0);
        return event;
    }
    void destroy_event(Event event) noexcept override { attempt(driver_.destroy_event, event); }
    void record(Event event, Stream stream) override { call("record an event", driver_.record_event, event, stream); }
    double elapsed_microseconds(Event start, Event stop) override {
        float milliseconds = 0;
        call("wait for an event", driver_.wait_for_event, stop);
        call("time two events", driver_.elapsed_milliseconds, &milliseconds, start, stop);
        return 1e3 * milliseconds;
    }
    Stream create_stream() override {
        Stream stream = nullptr;
        call("create a stream", driver_.create_stream, &stream, non_blocking_stream);
        return stream;
    }
    void destroy_stream(Stream stream) noexcept override { attempt(driver_.destroy_stream, stream); }

private:
    template <class... Parameters>
    Result attempt(Result (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) const {
        const CurrentContext current(driver_, context_);
        return function(arguments...);
    }
    template <class... Parameters>
    void call(const char* doing, Result (*function)(Parameters...),
              std::type_identity_t<Parameters>... arguments) const {
        driver_.check(attempt(function, arguments...), doing);
    }

    const Driver& driver_;
    ContextHandle context_;
    DeviceInfo info_;
    std::mutex mutex_;
    std::map<const char*, Module> modules_;
    std::deque<LoadedKernel> kernels_;
};

}  // namespace

std::unique_ptr<Device> make_device(const Driver& driver, ContextHandle context, DeviceInfo info) {
    return std::make_unique<CudaDevice>(driver, context, std::move(info));
}

}  // namespace anyblas::cuda
