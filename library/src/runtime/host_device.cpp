#include "runtime/host_device.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>

#include "runtime/cpu_memory_device.hpp"

namespace anyblas {
namespace {

using host::Isa;

struct NamedKernel {
    std::string_view template_name;
    host::KernelMaker make;
};
constexpr NamedKernel kernel_table[] = {
    {"gemm", host::make_gemm},
    {"map", host::make_map},
    {"dot", host::make_dot},
    {"asum", host::make_asum},
    {"nrm2", host::make_nrm2},
    {"extreme", host::make_extreme},
    {"rotation", host::make_rotation},
    {"matrix_map", host::make_matrix_map},
    {"diagonal_product", host::make_diagonal_product},
    {"trsm", host::make_trsm},
    {"min_product", host::make_min_product},
    {"matvec", host::make_matvec},
    {"rank_update", host::make_rank_update},
    {"solve", host::make_solve},
};

constexpr std::array<std::string_view, 3> isa_suffixes = {"generic", "avx2", "avx512"};  // in Isa's order
constexpr int max_threads = 1024;

Isa widest_isa() {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Isa::generic;
    const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                            __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return has_avx512 ? Isa::avx512 : Isa::avx2;
#else
    return Isa::generic;
#endif
}

int thread_count() {
    const char* setting = std::getenv("ANYBLAS_NUM_THREADS");
    if (setting && *setting) {
        const char* end = setting + std::strlen(setting);
        int count = 0;
        if (std::from_chars(setting, end, count).ptr == end && count >= 1 && count <= max_threads) return count;
        warn(fmt::format("ANYBLAS_NUM_THREADS={} is ignored: it is not a number from 1 to {}", setting, max_threads));
    }
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return std::clamp<int>(std::thread::hardware_concurrency(), 1, max_threads);
}

std::string cpu_name() {
    std::ifstream cpuinfo("/proc/cpuinfo");
    for (std::string line; std::getline(cpuinfo, line);) {
        const size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
    }
    return "CPU";
}

class HostDevice final : public CpuMemoryDevice {
public:
    explicit HostDevice(Isa isa) : isa_(isa) {
        const std::string suffix(isa_suffixes[static_cast<int>(isa)]);
        static const int threads = thread_count();
        info_.id = isa == widest_isa() ? "host" : "host:" + suffix;
        info_.name = cpu_name();
        info_.isa = "cpu-" + suffix;
        info_.compute_units = threads;
    }

    const DeviceInfo& info() const override { return info_; }
    Isa isa() const { return isa_; }
    bool loads_code() const override { return false; }

    Kernel load(const KernelSpec& spec, const CodeImage& /*image*/) override { return build(spec); }

    Kernel build(const KernelSpec& spec) override {
        const auto* named = std::ranges::find(kernel_table, spec.template_name, &NamedKernel::template_name);
        host::Kernel kernel = named == std::end(kernel_table) ? nullptr : named->make(spec, isa_);
        if (!kernel) {
            throw Error(Failure::code_refused, fmt::format("the host has no kernel {} for the types {}",
                                                           spec.template_name, to_string(spec.types)));
        }
        const std::lock_guard lock(mutex_);
        return &kernels_.try_emplace(spec.symbol, std::move(kernel)).first->second;
    }

    void launch(Kernel kernel, const Launch& launch, const void* args, Stream /*stream*/) override {
        try {
            (*static_cast<const host::Kernel*>(kernel))(args, std::clamp<i64>(launch.blocks, 1, info_.compute_units));
        } catch (const std::bad_alloc&) {
            throw Error(Failure::out_of_memory, "cannot allocate a host kernel's working memory");
        }
    }

private:
    Isa isa_;
    DeviceInfo info_;
    std::mutex mutex_;
    std::map<std::string, host::Kernel> kernels_;
};

// Never destroyed: a static destructor may still use its handle.
template <Isa isa>
Device& device_with() {
    static auto* const device = new HostDevice(isa);
    return *device;
}

Device& device_with(Isa isa) {
    switch (isa) {
        case Isa::avx512: return device_with<Isa::avx512>();
        case Isa::avx2: return device_with<Isa::avx2>();
        default: return device_with<Isa::generic>();
    }
}

}  // namespace

Device& host_device() { return device_with(widest_isa()); }

Isa isa_of(const Device& host) { return static_cast<const HostDevice&>(host).isa(); }

Device& host_device(std::string_view isa_suffix) {
    const auto* found = std::ranges::find(isa_suffixes, isa_suffix);
    if (found == isa_suffixes.end()) {
        throw Error(Failure::bad_device,
                    fmt::format("there is no device host:{}; the choices are avx512, avx2 and generic", isa_suffix));
    }
    const auto isa = static_cast<Isa>(found - isa_suffixes.begin());
    if (isa > widest_isa()) throw Error(Failure::bad_device, fmt::format("this CPU does not have {}", isa_suffix));
    return device_with(isa);
}

}  // namespace anyblas
