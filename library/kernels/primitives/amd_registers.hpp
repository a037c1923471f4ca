// Operands as whole registers. The compiler would take a struct of narrow elements apart, and rebuild it.
#pragma once

#include "primitives/gpu.hpp"

namespace anyblas::gpu {

template <int Bytes>
using Bits = typename WordOf<Bytes>::Word;

template <class T, int N>
using Registers = T __attribute__((ext_vector_type(N)));

// The same bits as one T, or as a vector of them.
template <class T, class Word>
auto as(Word bits) {
    if constexpr (sizeof(Word) == sizeof(T)) {
        return __builtin_bit_cast(T, bits);
    } else {
        return __builtin_bit_cast(Registers<T, sizeof(Word) / sizeof(T)>, bits);
    }
}

// A value of `Bytes` whose i-th register is word(i).
template <int Bytes, class WordAt>
Bits<Bytes> gather(WordAt word) {
    if constexpr (Bytes <= 4) {
        return word(0);
    } else {
        Bits<Bytes> bits;
        ANYBLAS_UNROLL
        for (int i = 0; i < Bytes / 4; ++i) bits[i] = word(i);
        return bits;
    }
}

// The piece number `index` of `Bytes`.
template <int Bytes, class Word>
Bits<Bytes> piece(Word bits, int index) {
    if constexpr (Bytes == sizeof(Word)) {
        return bits;
    } else if constexpr (sizeof(Word) <= 4) {
        return bits >> (8 * Bytes * index);
    } else if constexpr (Bytes < 4) {
        return bits[index * Bytes / 4] >> (8 * (index * Bytes % 4));
    } else {
        return gather<Bytes>([&](int i) -> u32 { return bits[index * (Bytes / 4) + i]; });
    }
}

}  // namespace anyblas::gpu
