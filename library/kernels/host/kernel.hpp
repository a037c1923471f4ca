// What the host device knows of a kernel. runtime/host_device.cpp lists them by name.
#pragma once

#include <functional>

#include "runtime/kernel_spec.hpp"

namespace anyblas::host {

// In rising order: a CPU that has one has those before it.
enum class Isa { generic, avx2, avx512 };

// Runs to its end on at most `threads` threads (host/thread_pool.hpp). It may throw std::bad_alloc.
using Kernel = std::function<void(const void* args, int threads)>;

// Returns an empty kernel for types that it does not serve.
using KernelMaker = Kernel (*)(const KernelSpec& spec, Isa isa);

// From anything that can be called with (const Args&, int threads).
template <class Args, class Body>
Kernel kernel_taking(Body body) {
    return [body](const void* args, int threads) { body(*static_cast<const Args*>(args), threads); };
}

template <class T>
inline constexpr int reals_in = is_complex_v<T> ? 2 : 1;

template <class T>
Real<T>* parts_of(T* elements) {
    return reinterpret_cast<Real<T>*>(elements);
}
template <class T>
const Real<T>* parts_of(const T* elements) {
    return reinterpret_cast<const Real<T>*>(elements);
}

// Keeps a value in a register as it is, so that the compiler neither re-derives it nor vectorises a loop over it.
template <class T>
[[gnu::always_inline]] inline T pinned(T value) {
    asm("" : "+r"(value));
    return value;
}

// Returns visit(T{}) for the T among f32, f64, c32 and c64 that `type` names; for any other type, an empty result.
template <class Visit>
auto for_classic_type(Type type, const Visit& visit) -> decltype(visit(f32{})) {
    switch (type) {
        case Type::f32: return visit(f32{});
        case Type::f64: return visit(f64{});
        case Type::c32: return visit(c32{});
        case Type::c64: return visit(c64{});
        default: return decltype(visit(f32{}))();
    }
}

Kernel make_gemm(const KernelSpec& spec, Isa isa);
Kernel make_map(const KernelSpec& spec, Isa isa);
Kernel make_dot(const KernelSpec& spec, Isa isa);
Kernel make_asum(const KernelSpec& spec, Isa isa);
Kernel make_nrm2(const KernelSpec& spec, Isa isa);
Kernel make_extreme(const KernelSpec& spec, Isa isa);
Kernel make_rotation(const KernelSpec& spec, Isa isa);
Kernel make_matrix_map(const KernelSpec& spec, Isa isa);
Kernel make_diagonal_product(const KernelSpec& spec, Isa isa);
Kernel make_trsm(const KernelSpec& spec, Isa isa);
Kernel make_min_product(const KernelSpec& spec, Isa isa);
Kernel make_matvec(const KernelSpec& spec, Isa isa);
Kernel make_rank_update(const KernelSpec& spec, Isa isa);
Kernel make_solve(const KernelSpec& spec, Isa isa);

}  // namespace anyblas::host
