// A device that passes everything on to another, for tests to watch and to make fail.
#pragma once

#include <deque>

#include "gtest/support.hpp"

namespace anyblas::clients {

class WatchedDevice final : public Device {
public:
    enum class Step { allocate, load, launch, copy, wait };

    // To the library it is a new device, whose catalog is unread and whose kernels are not loaded, as in a new
    // process. Like any device it is never destroyed.
    static WatchedDevice& fresh() {
        static auto& all = *new std::deque<WatchedDevice>;
        return all.emplace_back(session().device());
    }
    explicit WatchedDevice(Device& real) : real_(real) {}

    std::function<void(Step)> before;  // may throw
    int allocations = 0;               // that have not been released

    void* allocate(size_t bytes) override {
        void* memory = take(Step::allocate).allocate(bytes);
        ++allocations;
        return memory;
    }
    void release(void* memory) noexcept override {
        real_.release(memory);
        --allocations;
    }
    Kernel load(const KernelSpec& spec, const CodeImage& image) override { return take(Step::load).load(spec, image); }
    Kernel build(const KernelSpec& spec) override { return take(Step::load).build(spec); }
    void launch(Kernel kernel, const Launch& launch, const void* args, Stream stream) override {
        take(Step::launch).launch(kernel, launch, args, stream);
    }
    void fill_zero(void* memory, size_t bytes, Stream stream) override {
        take(Step::launch).fill_zero(memory, bytes, stream);
    }
    void copy(const Copy& copy, Stream stream) override { take(Step::copy).copy(copy, stream); }
    void synchronize(Stream stream) override { take(Step::wait).synchronize(stream); }

    const DeviceInfo& info() const override { return real_.info(); }
    bool is_device_memory(const void* address) override { return real_.is_device_memory(address); }
    u64 capture_id(Stream stream) override { return real_.capture_id(stream); }
    u64 stream_id(Stream stream) override { return real_.stream_id(stream); }
    bool loads_code() const override { return real_.loads_code(); }
    TensorMap encode_tensor_map(const TensorShape& shape) override { return real_.encode_tensor_map(shape); }
    Event create_event() override { return real_.create_event(); }
    void destroy_event(Event event) noexcept override { real_.destroy_event(event); }
    void record(Event event, Stream stream) override { real_.record(event, stream); }
    double elapsed_microseconds(Event start, Event stop) override { return real_.elapsed_microseconds(start, stop); }

private:
    Device& take(Step step) {
        if (before) before(step);
        return real_;
    }

    Device& real_;
};

// A handle with no stream of its own, for operands that belong to a session.
class BareHandle {
public:
    explicit BareHandle(Device& device) { require(anyblas_private_create_handle(&handle_, &device), "a new handle"); }
    BareHandle(const BareHandle&) = delete;
    BareHandle& operator=(const BareHandle&) = delete;
    ~BareHandle() { EXPECT_EQ(rocblas_destroy_handle(handle_), rocblas_status_success); }

    rocblas_status call(const Case& test, const Call& arguments, Stream stream) const {
        require(rocblas_set_stream(handle_, static_cast<hipStream_t>(stream)), "rocblas_set_stream");
        rocblas_set_pointer_mode(handle_,
                                 test.device_scalars ? rocblas_pointer_mode_device : rocblas_pointer_mode_host);
        return test.invoke(handle_, arguments);
    }
    rocblas_status run(Operands& operands, Stream stream) const {
        return call(operands.source(), operands.calls()[0], stream);
    }
    rocblas_status run(Operands& operands) const { return run(operands, operands.session().stream()); }

private:
    rocblas_handle handle_ = nullptr;
};

}  // namespace anyblas::clients
