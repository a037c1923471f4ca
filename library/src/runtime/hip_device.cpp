#include "runtime/hip_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include "runtime/error.hpp"
#include "runtime/hip_code.hpp"

namespace anyblas::hip {
namespace {

constexpr int direction_by_address = 4;  // hipMemcpyDefault

// A static destructor may destroy a handle after the runtime has torn itself down.
std::atomic<bool> exiting = false;

// 1 is the legacy default stream, which HIP knows only from 6.2 and takes for an address before.
Stream native(Stream stream) { return reinterpret_cast<u64>(stream) == 1 ? nullptr : stream; }

class HipDevice final : public Device {
public:
    HipDevice(const Api& api, int index, DeviceInfo info) : api_(api), index_(index), info_(std::move(info)) {}

    const DeviceInfo& info() const override { return info_; }

    void* allocate(size_t bytes) override {
        // The runtime rounds a size up without a test for overflow.
        if (bytes > size_t{1} << 62) api_.check(Status::out_of_memory, "allocate memory");
        const Current current(*this, Capture::relaxed);
        void* memory = nullptr;
        api_.check(api_.allocate(&memory, std::max<size_t>(bytes, 1)), "allocate memory");
        return memory;
    }
    void release(void* memory) noexcept override { discard(api_.release, memory); }
    bool is_device_memory(const void* address) override {
        PointerAttributes found{};
        return api_.succeeds(api_.pointer_attributes(&found, address)) && found.device_address != nullptr &&
               (found.host_address == nullptr || found.is_managed != 0);
    }

    void copy(const Copy& copy, Stream stream) override {
        if (copy.row_bytes == 0 || copy.rows == 0) return;
        const Current current(*this);
        const bool has_gaps = copy.rows > 1 && (copy.to_pitch != copy.row_bytes || copy.from_pitch != copy.row_bytes);
        api_.check(
            has_gaps ? api_.copy_rows(copy.to, copy.to_pitch, copy.from, copy.from_pitch, copy.row_bytes, copy.rows,
                                      direction_by_address, native(stream))
                     : api_.copy(copy.to, copy.from, copy.row_bytes * copy.rows, direction_by_address, native(stream)),
            "copy");
    }
    void fill_zero(void* memory, size_t bytes, Stream stream) override {
        if (bytes == 0) return;
        const Current current(*this);
        api_.check(api_.fill(memory, 0, bytes, native(stream)), "clear memory");
    }

    void launch(Kernel kernel, const Launch& launch, const void* args, Stream stream) override {
        if (api_.version < version_number(5, 3) && capture_id(stream) != 0) {
            throw Error(Failure::bad_value, "ROCm 5.2 would run this call at once; capturing it needs ROCm 5.3");
        }
        const Current current(*this);
        void* parameters[] = {const_cast<void*>(args)};
        api_.check(api_.launch(const_cast<Function>(kernel), launch.blocks, 1, 1, launch.threads, 1, 1, 0,
                               native(stream), parameters, nullptr),
                   "launch a kernel");
    }

    void synchronize(Stream stream) override {
        const Current current(*this, Capture::relaxed);
        api_.check(api_.synchronize(native(stream)), "finish a stream's work");
    }
    u64 capture_id(Stream stream) override {
        if (native(stream) == nullptr) return 0;  // it cannot be captured, and asking fails in several releases
        const Current current(*this);
        int is_capturing = 0;
        u64 id = 0;
        api_.check(api_.capture_info(stream, &is_capturing, &id), "query a stream");
        return is_capturing != 0 ? id + 1 : 0;
    }
    bool is_valid_stream(Stream stream) override {
        unsigned flags = 0;
        return native(stream) == nullptr || is_per_thread(stream) || api_.succeeds(api_.stream_flags(stream, &flags));
    }

    Kernel load(const KernelSpec& spec, const CodeImage& image) override {
        const std::scoped_lock lock(mutex_);
        const Current current(*this, Capture::relaxed);
        return function_in(image.bytes, spec.symbol);
    }
    Kernel build(const KernelSpec& spec) override {
        const std::scoped_lock lock(mutex_);
        const Current current(*this, Capture::relaxed);
        std::string& image = built_[spec.symbol];
        if (image.empty()) image = compile(api_, spec, info_.isa);
        return function_in(image, spec.symbol);
    }

    Event create_event() override {
        const Current current(*this);
        Event event = nullptr;
        api_.check(api_.create_event(&event), "create an event");
        return event;
    }
    void destroy_event(Event event) noexcept override { discard(api_.destroy_event, event); }
    void record(Event event, Stream stream) override {
        const Current current(*this);
        api_.check(api_.record_event(event, native(stream)), "record an event");
    }
    double elapsed_microseconds(Event start, Event stop) override {
        api_.check(api_.wait_for_event(stop), "wait for an event");
        float milliseconds = 0;
        api_.check(api_.elapsed_milliseconds(&milliseconds, start, stop), "time two events");
        return 1e3 * milliseconds;
    }
    Stream create_stream() override {
        constexpr unsigned non_blocking = 1;
        const Current current(*this);
        Stream stream = nullptr;
        api_.check(api_.create_stream(&stream, non_blocking), "create a stream");
        return stream;
    }
    void destroy_stream(Stream stream) noexcept override { discard(api_.destroy_stream, stream); }

private:
    // In the usual mode, allocating on any thread ruins every capture in the process.
    enum class Capture { unchanged, relaxed };

    // Makes the device current for a scope: modules, memory and the null stream belong to the current one, and
    // looking in another device's module aborts the runtime.
    class Current {
    public:
        explicit Current(const HipDevice& device, Capture capture = Capture::unchanged) : api_(device.api_) {
            api_.check(api_.current_device(&previous_), "find the current device");
            switched_ = previous_ != device.index_;
            if (switched_) api_.check(api_.set_device(device.index_), "change device");
            relaxed_ = capture == Capture::relaxed && api_.succeeds(api_.exchange_capture_mode(&capture_mode_));
        }
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;
        ~Current() {
            if (relaxed_) api_.succeeds(api_.exchange_capture_mode(&capture_mode_));
            if (switched_) api_.succeeds(api_.set_device(previous_));
        }

    private:
        const Api& api_;
        int previous_ = 0;
        int capture_mode_ = 2;  // hipStreamCaptureModeRelaxed
        bool switched_ = false, relaxed_ = false;
    };

    void discard(Status (*destroy)(void*), void* object) noexcept {
        if (exiting) return;
        try {
            const Current current(*this, Capture::relaxed);
            api_.succeeds(destroy(object));
        } catch (const std::exception& error) {
            warn(error.what());
        }
    }

    // The runtime keeps the image's address, so the bytes must stay where they are.
    Function function_in(std::span<const char> image, const std::string& symbol) {
        const auto accept = [&](Status status) {
            if (status == Status::out_of_memory) api_.check(status, "load a kernel");
            if (api_.succeeds(status)) return;
            throw Error(Failure::code_refused, fmt::format("HIP refused {}: {}", symbol, api_.status_name(status)));
        };
        if (!modules_.contains(image.data())) {
            if (!is_whole_code_object(image)) {
                throw Error(Failure::code_refused, fmt::format("the code of {} is not a whole AMD GPU object", symbol));
            }
            Module module = nullptr;
            accept(api_.load_module(&module, image.data()));
            modules_[image.data()] = module;
        }
        Function function = nullptr;
        accept(api_.find_function(&function, modules_[image.data()], symbol.c_str()));
        return function;
    }

    const Api& api_;
    int index_;
    DeviceInfo info_;
    std::mutex mutex_;
    std::map<const char*, Module> modules_;
    std::map<std::string, std::string> built_;  // images by symbol
};

}  // namespace

std::unique_ptr<Device> make_device(const Api& api, int index, DeviceInfo info) {
    // Registered after the runtime's own exit handlers, so it runs before them.
    std::atexit([] { exiting = true; });
    return std::make_unique<HipDevice>(api, index, std::move(info));
}

}  // namespace anyblas::hip
