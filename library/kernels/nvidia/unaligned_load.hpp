// Wide loads from lines that start anywhere.
#pragma once

#include "primitives/gpu.hpp"

namespace anyblas::gpu {

// The 16 bytes that start `skew` bytes into `low`.
inline Pack<u32, 4> bytes_from(u32 skew, const Pack<u32, 4>& low, const Pack<u32, 4>& high) {
    const auto skipping_two = [&](int i) {
        const u32 near = i < 4 ? low.at[i] : high.at[i - 4], far = i < 2 ? low.at[i + 2] : high.at[i - 2];
        return (skew & 8) != 0 ? far : near;
    };
    u32 words[5];
    ANYBLAS_UNROLL
    for (int i = 0; i < 5; ++i) {
        const u32 near = skipping_two(i), far = skipping_two(i + 1);
        words[i] = (skew & 4) != 0 ? far : near;
    }
    Pack<u32, 4> shifted;
    ANYBLAS_UNROLL
    for (int i = 0; i < 4; ++i) shifted.at[i] = __nvvm_prmt(words[i], words[i + 1], 0x3210 + 0x1111 * (skew % 4));
    return shifted;
}

// 16 bytes from element `start` of a line, a multiple of 16 bytes into it; zeros past its end. Never reads outside the
// line.
template <class T>
Pack<u32, 4> load_anywhere(const T* line, i64 start, i64 length) {
    using Words = Pack<u32, 4>;
    constexpr int width = pack_width<T>;
    const u32 skew = reinterpret_cast<u64>(line) % 16;
    const auto* aligned = reinterpret_cast<const Words*>(reinterpret_cast<const u8*>(line + start) - skew);
    if (skew == 0 && start + width <= length) return load(aligned);
    if (start > 0 && start + 2 * width <= length) {
        return bytes_from(skew, load(aligned), load(aligned + 1));
    }
    Pack<T, width> elements;
    ANYBLAS_UNROLL
    for (int i = 0; i < width; ++i) elements.at[i] = start + i < length ? load(line + start + i) : T{};
    return __builtin_bit_cast(Words, elements);
}

}  // namespace anyblas::gpu
