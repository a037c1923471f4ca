// The back end for NVIDIA GPUs; primitives/gpu.hpp says what each name means.
#pragma once

#include "args/head_start.hpp"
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

// Only for a kernel that says `takes_head_start`: even where it is empty, the branch can cost another its registers.
template <class Kernel>
void take_head_start([[maybe_unused]] const typename Kernel::Args& args) {
#if __CUDA_ARCH__ >= 900
    if constexpr (requires { requires Kernel::takes_head_start; }) {
        if (block_index() >= HeadStart::blocks || thread_index() != 0) return;
        for (const auto& [start, bytes] : args.head_start.operands) {
            if (bytes != 0)
                asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start + block_index() * bytes),
                             "r"(bytes));
        }
    }
#endif
}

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
        anyblas::gpu::take_head_start<Kernel<Config>>(args);                                                      \
        if constexpr (!anyblas::gpu::waits_itself<Kernel<Config>>) anyblas::gpu::wait_for_earlier_kernels();      \
        Kernel<Config>::run(args, *reinterpret_cast<Kernel<Config>::Shared*>(anyblas::gpu::dynamic_shared));      \
    }
