// The back end for NVIDIA GPUs; primitives/gpu.hpp says what each name means.
#pragma once

#include "args/element.hpp"
#include "primitives/global_memory.hpp"

namespace anyblas::gpu {

inline constexpr int wave_size = 32;

inline int thread_index() { return __nvvm_read_ptx_sreg_tid_x(); }
inline u32 block_index() { return __nvvm_read_ptx_sreg_ctaid_x(); }
inline u32 block_count() { return __nvvm_read_ptx_sreg_nctaid_x(); }

inline void barrier() { __syncthreads(); }
inline u32 shuffle_word(u32 word, int lane) { return __nvvm_shfl_sync_idx_i32(~0U, word, lane, wave_size - 1); }

// Volatile loads are served by L2, where other multiprocessors' stores land.
template <class Word>
Word load_coherent(const Word* address) {
    return *(const volatile Global<Word>*)address;
}

inline void counter_store(u32* counter, u32 value) { *(volatile Global<u32>*)counter = value; }
inline u64 mail_load(const u64* word) { return load_coherent(word); }
inline void mail_store(u64* word, u64 value) { *(volatile Global<u64>*)word = value; }

inline void release_fence() {
#if __CUDA_ARCH__ >= 700
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
#else
    asm volatile("membar.gl;" ::: "memory");
#endif
}

#if __CUDA_ARCH__ >= 700
// The reads of a counter acquire by themselves, which spares the fence its round trip to the cache.
inline u32 counter_add(u32* counter, u32 amount) {
    u32 before;
    asm volatile("atom.acquire.gpu.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(counter), "r"(amount) : "memory");
    return before;
}
inline u32 counter_load(const u32* counter) {
    u32 value;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
    return value;
}
inline void acquire_fence() {}
#else
inline u32 counter_add(u32* counter, u32 amount) {
    return __nvvm_atom_add_gen_i(reinterpret_cast<int*>(counter), amount);
}
inline u32 counter_load(const u32* counter) { return load_coherent(counter); }
inline void acquire_fence() { release_fence(); }
#endif
inline void pause() {}

// See wait_for_earlier_kernels in primitives/gpu.hpp.
template <class Kernel>
inline constexpr bool waits_itself = requires { Kernel::waits_itself; };

// Hopper's 128-byte swizzle repeats every 1024 bytes.
extern __attribute__((shared, aligned(1024))) char dynamic_shared[];  // NOLINT(bugprone-dynamic-static-initializers)

}  // namespace anyblas::gpu

// Without grid_constant, taking an argument's address copies all of them to local memory.
#if __CUDA_ARCH__ >= 700 && __has_attribute(grid_constant)
#define ANYBLAS_IN_PLACE __attribute__((grid_constant))
#else
#define ANYBLAS_IN_PLACE
#endif

// Shared memory is dynamic, as static memory stops at 48 KiB. The catalog compiler reads its size from the PTX.
#define ANYBLAS_KERNEL(name, Kernel, Config)                                                                      \
    extern "C" __attribute__((device, used)) const unsigned name##_shared_bytes = sizeof(Kernel<Config>::Shared); \
    extern "C" __attribute__((global, launch_bounds(Config::threads, Config::blocks_per_unit))) void name(        \
        const ANYBLAS_IN_PLACE Kernel<Config>::Args args) {                                                       \
        if constexpr (!anyblas::gpu::waits_itself<Kernel<Config>>) anyblas::gpu::wait_for_earlier_kernels();      \
        Kernel<Config>::run(args, *reinterpret_cast<Kernel<Config>::Shared*>(anyblas::gpu::dynamic_shared));      \
    }
