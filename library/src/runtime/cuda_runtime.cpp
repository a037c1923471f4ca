#include "runtime/cuda_runtime.hpp"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "runtime/cuda_device.hpp"

namespace anyblas {
namespace {

using namespace cuda;

class CudaRuntime final : public GpuRuntime {
public:
    bool is_used_by_program() override {
        const std::scoped_lock lock(mutex_);
        return !opened_by_us_ && SharedLibrary::find_loaded("libcuda.so");
    }

    int device_count() override {
        const std::scoped_lock lock(mutex_);
        start();
        return count_;
    }

    DeviceInfo describe(int index) override {
        const Driver& api = driver();
        const auto attribute = [&](DeviceAttribute which) {
            int value = 0;
            api.device_attribute(&value, which, index);
            return value;
        };
        char name[256] = {};
        api.check(api.device_name(name, sizeof name, index), "describe a device");
        constexpr double transfers_per_cycle = 2;
        return {.id = fmt::format("cuda:{}", index),
                .name = name,
                .isa = fmt::format("sm_{}{}", attribute(capability_major), attribute(capability_minor)),
                .compute_units = attribute(multiprocessors),
                .wave_size = attribute(warp_size),
                .clock_mhz = attribute(clock_khz) / 1e3,
                .memory_gbs = transfers_per_cycle * attribute(memory_clock_khz) * attribute(memory_bus_bits) / 8e6};
    }

    // The program's current context if it is on this GPU, else the primary one, which the CUDA runtime uses too.
    Device& device(int index) override {
        const Driver& api = driver();
        ContextHandle context = nullptr;
        if (current_index() == index) {
            api.check(api.current_context(&context), "find the current context");
        } else {
            api.check(api.retain_primary_context(&context, index), "create a context");
        }
        // cudaDeviceReset keeps the handle but drops our modules; the id tells the two lives apart.
        u64 id = 0;
        if (api.context_id != nullptr) api.check(api.context_id(context, &id), "identify a context");
        const std::scoped_lock lock(mutex_);
        std::unique_ptr<Device>& known = devices_[{context, id}];
        if (!known) known = make_device(api, context, describe(index));
        return *known;
    }

    Device& current_device() override { return device(std::max(current_index(), 0)); }

private:
    void start() {
        if (driver_) return;
        SharedLibrary library = SharedLibrary::find_loaded("libcuda.so");
        if (!library && !searched_) {
            library = SharedLibrary::open({"libcuda.so.1"});
            searched_ = true;
            opened_by_us_ = static_cast<bool>(library);
        }
        if (!library) return;
        driver_ = std::make_unique<Driver>(library);
        start_result_ = driver_->init(0);
        if (start_result_ == 0) start_result_ = driver_->device_count(&count_);
    }

    const Driver& driver() {
        const std::scoped_lock lock(mutex_);
        start();
        if (!driver_) throw Error(Failure::bad_device, "the CUDA driver (libcuda.so.1) is not installed");
        driver_->check(start_result_, "start");
        return *driver_;
    }

    // -1 when this thread has no context.
    int current_index() {
        int index = -1;
        return driver().device_of_context(&index) == 0 ? index : -1;
    }

    std::recursive_mutex mutex_;
    std::unique_ptr<Driver> driver_;
    Result start_result_ = 0;
    int count_ = 0;
    bool searched_ = false, opened_by_us_ = false;
    std::map<std::pair<ContextHandle, u64>, std::unique_ptr<Device>> devices_;
};

}  // namespace

GpuRuntime& cuda_runtime() {
    // Never destroyed: handles may be used from static destructors.
    static CudaRuntime& runtime = *new CudaRuntime;
    return runtime;
}

}  // namespace anyblas
