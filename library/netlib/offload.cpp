#include "netlib/offload.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <mutex>

#include "api/routines.hpp"
#include "api/status.hpp"
#include "api/views.hpp"
#include "netlib/gpu.hpp"

namespace anyblas::netlib {
namespace {

enum class Policy { unread, automatic, explain, always, never };

// These are constants rather than measurements so that a call takes the same way, and gives the same bits, in every
// run.
constexpr double link_bytes_per_microsecond = 10e3;  // pageable memory over PCIe 3 x16 or better
constexpr double waiting_microseconds = 100;         // the copies' and the kernels' latencies
constexpr double least_gain = 1.25;                  // the estimates are no better than this
// A shorter call cannot earn back the half second that it takes to start a GPU's runtime.
constexpr double least_host_microseconds = 2000;
// No host needs that long for fewer, so they are spared the estimate.
constexpr double least_multiply_adds = 1 << 22;

Policy read_policy() {
    const char* text = std::getenv("ANYBLAS_OFFLOAD");
    const std::string_view word = text && *text ? text : "auto";
    if (word == "explain") return Policy::explain;
    if (word == "always") return Policy::always;
    if (word == "never") return Policy::never;
    if (word != "auto") warn(fmt::format("ignoring ANYBLAS_OFFLOAD={}: use auto, explain, always or never", word));
    return Policy::automatic;
}

// Read at the first call, so that a program may still set it. A guarded static could be inherited locked by a fork.
Policy current_policy() {
    static constinit std::atomic<Policy> policy = Policy::unread;
    if (policy == Policy::unread) policy = read_policy();
    return policy;
}

// The work of a call, as a share of a GEMM's.
struct Product {
    i64 m, n, k;
    double share;

    Product(const Entry& entry, const Call& call) : m(call.m), n(call.n), k(call.k), share(1) {
        if (entry.shape == Shape::beside) {
            k = call.side == rocblas_side_left ? m : n;
            if (!call.beta.data) share = 0.5;  // A is triangular
        } else if (!entry.function.has(Field::m)) {
            m = n;
            if (entry.shape == Shape::product || !call.b.data) share = 0.5;  // rank 2k is two halves
        }
    }

    double multiply_adds() const { return share * m * n * k; }

    // By the device's cost model, which a fitness query consults without touching an operand.
    double microseconds_on(Handle& handle, int type) const {
        c64 one{1, 0};
        c32 single_one{1, 0};
        void* const scalar = real_datatype(type) == rocblas_datatype_f64_r ? static_cast<void*>(&one) : &single_one;
        const auto matrix = [&](i64 rows) { return Array{reinterpret_cast<void*>(4096), round_up(rows, 4), 0, type}; };
        Call gemm{.m = m, .n = n, .k = k, .a = matrix(m), .b = matrix(k), .c = matrix(m), .compute_type = type};
        gemm.alpha = gemm.beta = {scalar, 0, 0, type};
        double fitness = 0;
        const Override query(handle.fitness, &fitness);
        api::gemm(handle, gemm);
        return -fitness * share;
    }
};

// The process's one way to the GPU, which its threads take in turn.
class SharedGpu {
public:
    // False if there is none, which `Policy::always` says once.
    template <class Use>
    static bool with_it(Policy policy, Use use) {
        if (is_lost_) return false;
        is_started_ = true;
        const std::scoped_lock lock(mutex_);
        if (!gpu_ && !is_lost_) gpu_ = open(policy);
        if (!gpu_) is_lost_ = true;
        return gpu_ && use(*gpu_);
    }

    // A GPU's runtime does not work in the child of a process that has started it.
    static void forget_in_child() {
        if (is_started_) is_lost_ = true;
    }

private:
    static Gpu* open(Policy policy) {
        const char* named = std::getenv("ANYBLAS_DEVICE");
        try {
            Device& device = default_device();
            if (!is_host_isa(device.info().isa)) return new Gpu(device);
            if (policy == Policy::always) warn("ANYBLAS_OFFLOAD=always, but the device is the host");
        } catch (const Error& error) {
            if (policy != Policy::automatic || (named && *named)) warn(fmt::format("using the host: {}", error.what()));
        }
        return nullptr;
    }

    static inline std::atomic<bool> is_started_ = false, is_lost_ = false;
    static inline std::mutex mutex_;
    static inline Gpu* gpu_ = nullptr;  // never destroyed: static destructors may still call us
};

[[maybe_unused]] const int watches_forks = pthread_atfork(nullptr, nullptr, SharedGpu::forget_in_child);

// Without work to do, operands may be null and the host has little to do either.
bool has_work(const Call& call, const Transfers& transfers) {
    return call.alpha.data && transfers.are_all_given() &&
           !(api::read_value(call.alpha.data, element_type(call.alpha.type)) == c64{});
}

}  // namespace

bool offload(const Entry& entry, Handle& host, const Call& call) {
    const Policy policy = current_policy();
    const Product product(entry, call);
    if (policy == Policy::never || product.multiply_adds() < (policy == Policy::always ? 0.5 : least_multiply_adds)) {
        return false;
    }
    const Transfers transfers(entry, call);
    // A GPU would not follow another rounding mode, on which interval arithmetic relies.
    if (!has_work(call, transfers) || std::fegetround() != FE_TONEAREST) return false;
    if (policy == Policy::always)
        return SharedGpu::with_it(policy, [&](Gpu& gpu) { return gpu.run(entry, call, transfers); });

    const double on_host = product.microseconds_on(host, call.a.type);
    const double copies = waiting_microseconds + transfers.bytes_moved() / link_bytes_per_microsecond;
    if (on_host < least_host_microseconds) return false;
    std::string gpu_estimate;
    const bool has_run = on_host > least_gain * copies && SharedGpu::with_it(policy, [&](Gpu& gpu) {
                             const double on_gpu = product.microseconds_on(gpu.handle(), call.a.type);
                             gpu_estimate =
                                 fmt::format(", {} {:.1f}", gpu.handle().context.device().info().id, on_gpu / 1e3);
                             return on_host > least_gain * (copies + on_gpu) && gpu.run(entry, call, transfers);
                         });
    if (policy == Policy::explain) {
        warn(fmt::format("{} {} x {} x {} ran on the {}; expected ms: host {:.1f}, copies {:.1f}{}",
                         entry.cblas_name + std::string_view("cblas_").size(), product.m, product.n, product.k,
                         has_run ? "GPU" : "host", on_host / 1e3, copies / 1e3, gpu_estimate));
    }
    return has_run;
}

}  // namespace anyblas::netlib
