// The back end for AMD GPUs; primitives/gpu.hpp says what each name means. ROCm 5.2's clang 15 compiles it too.
#pragma once

#include "args/element.hpp"
#include "primitives/global_memory.hpp"

namespace anyblas::gpu {

// Everything is compiled for the ISA's own wave size. permlane16 came with RDNA, as waves of 32 did.
inline constexpr int wave_size = __has_builtin(__builtin_amdgcn_permlane16) ? 32 : 64;

inline int thread_index() { return __builtin_amdgcn_workitem_id_x(); }
inline u32 block_index() { return __builtin_amdgcn_workgroup_id_x(); }
// The grid's size is in threads.
inline u32 block_count() { return __builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x(); }

// s_barrier alone does not wait for memory.
inline void barrier() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
inline u32 shuffle_word(u32 word, int lane) { return __builtin_amdgcn_ds_bpermute(lane % u32{wave_size} * 4, word); }

// The acquire fence before it has emptied the caches that could be stale.
template <class Word>
Word load_coherent(const Word* address) {
    return load_global(address);
}

inline constexpr int device_scope = 4;  // __HIP_MEMORY_SCOPE_AGENT

inline u32 counter_add(u32* counter, u32 amount) {
    return __hip_atomic_fetch_add(counter, amount, __ATOMIC_RELAXED, device_scope);
}
inline u32 counter_load(const u32* counter) { return __hip_atomic_load(counter, __ATOMIC_RELAXED, device_scope); }
inline void counter_store(u32* counter, u32 value) {
    __hip_atomic_store(counter, value, __ATOMIC_RELAXED, device_scope);
}
inline u64 mail_load(const u64* word) { return __hip_atomic_load(word, __ATOMIC_RELAXED, device_scope); }
inline void mail_store(u64* word, u64 value) { __hip_atomic_store(word, value, __ATOMIC_RELAXED, device_scope); }

// The compiler adds what each chip needs, from emptying L1 to writing back a chiplet's L2.
inline void release_fence() { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent"); }
inline void acquire_fence() { __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"); }
inline void pause() { __builtin_amdgcn_s_sleep(1); }

// A unit (a compute unit, or a pair of them on RDNA) has four SIMDs.
constexpr int waves_per_simd(int threads, int blocks_per_unit) {
    return ceil_div(threads * blocks_per_unit, 4 * wave_size);
}

}  // namespace anyblas::gpu

// Shared memory is plain bytes, as a shared variable may have no constructor.
#define ANYBLAS_KERNEL(name, Kernel, Config)                                                                          \
    extern "C" __attribute__((global, amdgpu_flat_work_group_size(Config::threads, Config::threads)))                 \
    __attribute__((amdgpu_waves_per_eu(anyblas::gpu::waves_per_simd(Config::threads, Config::blocks_per_unit)))) void \
    name(const Kernel<Config>::Args args) {                                                                           \
        using Shared = Kernel<Config>::Shared;                                                                        \
        __attribute__((shared, aligned(16), aligned(alignof(Shared)))) char shared[sizeof(Shared)];                   \
        Kernel<Config>::run(args, *reinterpret_cast<Shared*>(shared));                                                \
    }
