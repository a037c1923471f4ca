// Loads of what is read once and outgrows the cache, which it is then the first to leave. That was measured to pay on
// Hopper; elsewhere they are plain loads. They must not prefetch: in a full cache that is evicted before its use.
#pragma once

#include "primitives/gpu.hpp"

namespace anyblas::gpu {

struct PlainLoads {
    template <class T>
    static T element(const T* address) {
        return load(address);
    }
    template <int N, class T>
    static Pack<T, N> pack(const T* address) {
        return load_pack<N>(address);
    }
};

#if __CUDA_ARCH__ == 900
struct StreamedLoads {
    template <class T>
    static T element(const T* address) {
        return read_words(address, [](const auto* word) { return stream(word); });
    }
    template <int N, class T>
    static Pack<T, N> pack(const T* address) {
        return element(reinterpret_cast<const Pack<T, N>*>(address));
    }

private:
    // A narrow word passes through L1, where the next load finds its neighbours.
    template <class Word>
    static Word stream(const Word* address) {
        if constexpr (sizeof(Word) < 4) {
            return load_global(address);
        } else {
            u32 at[sizeof(Word) / 4];
            if constexpr (sizeof(Word) == 4) {
                asm volatile("ld.global.L1::evict_first.b32 %0, [%1];" : "=r"(at[0]) : "l"(address));
            } else if constexpr (sizeof(Word) == 8) {
                asm volatile("ld.global.L1::evict_first.v2.b32 {%0, %1}, [%2];"
                             : "=r"(at[0]), "=r"(at[1])
                             : "l"(address));
            } else {
                asm volatile("ld.global.L1::no_allocate.v4.b32 {%0, %1, %2, %3}, [%4];"
                             : "=r"(at[0]), "=r"(at[1]), "=r"(at[2]), "=r"(at[3])
                             : "l"(address));
            }
            return __builtin_bit_cast(Word, at);
        }
    }
};
#endif

// Calls use(loads) with one of the above.
template <class Use>
void with_loads([[maybe_unused]] bool is_streamed, Use use) {
#if __CUDA_ARCH__ == 900
    if (is_streamed) return use(StreamedLoads{});
#endif
    use(PlainLoads{});
}

}  // namespace anyblas::gpu
