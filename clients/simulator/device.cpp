#include "simulator/device.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include "runtime/cpu_memory_device.hpp"
#include "simulator/compiler.hpp"
#include "simulator/memory.hpp"
#include "simulator/scheduler.hpp"
#include "simulator/targets.hpp"

namespace anyblas::simulator {
namespace {

u64 first_seed() {
    const char* text = std::getenv("ANYBLAS_SIM_SEED");
    if (text == nullptr) return 0;
    char* end = nullptr;
    const u64 seed = std::strtoull(text, &end, 10);
    if (end == text || *end != '\0') {
        throw Error(Failure::bad_value, fmt::format("ANYBLAS_SIM_SEED is '{}', not a whole number", text));
    }
    return seed;
}

class SimulatedDevice final : public CpuMemoryDevice {
public:
    explicit SimulatedDevice(const std::string& isa)
        : target_(find_target(isa.c_str())),
          info_{.id = "sim:" + isa, .name = "Simulated " + isa, .isa = isa, .wave_size = target_.wave_size},
          compiler_(target_) {}

    const DeviceInfo& info() const override { return info_; }

    void* allocate(size_t bytes) override { return DeviceMemory::instance().allocate(bytes); }
    void release(void* memory) noexcept override { DeviceMemory::instance().release(memory); }

    bool loads_code() const override { return false; }
    Kernel load(const KernelSpec& spec, const CodeImage& /*image*/) override { return build(spec); }

    Kernel build(const KernelSpec& spec) override {
        const std::lock_guard lock(mutex_);
        if (const auto found = kernels_.find(spec.symbol); found != kernels_.end()) return &*found;
        const Entry& entry = compiler_.build(spec);
        if (entry.shared_bytes > target_.shared_bytes) {
            throw Error(Failure::code_refused,
                        fmt::format("{} needs {} bytes of shared memory, and {} has {}", spec.symbol,
                                    entry.shared_bytes, info_.isa, target_.shared_bytes));
        }
        return &*kernels_.emplace(spec.symbol, &entry).first;
    }

    void launch(Kernel kernel, const Launch& launch, const void* args, Stream /*stream*/) override {
        const auto& [symbol, entry] = *static_cast<const Kernels::value_type*>(kernel);
        const bool fits = launch.blocks >= 1 && launch.blocks <= max_blocks && launch.cluster == 1 &&
                          launch.threads == static_cast<u32>(entry->threads) && launch.threads <= max_threads;
        const std::string fault =
            fits ? run_grid({entry, args, launch.blocks, target_.wave_size, seed_++})
                 : fmt::format("cannot launch {} blocks of {} threads", launch.blocks, launch.threads);
        if (!fault.empty()) throw Error(Failure::internal, fmt::format("{} on {}: {}", symbol, info_.id, fault));
    }

private:
    using Kernels = std::map<std::string, const Entry*>;

    Target target_;
    DeviceInfo info_;
    std::atomic<u64> seed_ = first_seed();
    std::mutex mutex_;
    Compiler compiler_;
    Kernels kernels_;
};

}  // namespace
}  // namespace anyblas::simulator

anyblas::Device* anyblas_private_simulator(const char* isa) {
    static std::mutex mutex;
    static auto* devices = new std::map<std::string, anyblas::simulator::SimulatedDevice>;
    const std::lock_guard lock(mutex);
    return &devices->try_emplace(isa, isa).first->second;
}
