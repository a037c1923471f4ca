// The vectors of one host ISA. Only host/per_isa.hpp includes this, once for each.

inline constexpr int vector_bytes = ANYBLAS_VECTOR_BYTES;
inline constexpr int cache_line = 64;

template <class T>
inline constexpr int lanes = vector_bytes / sizeof(T);

template <class T, int N>
struct SimdOf {
    typedef T Type __attribute__((vector_size(N * sizeof(T))));
};
template <class T, int N = lanes<T>>
using Simd = typename SimdOf<T, N>::Type;

template <class T>
[[gnu::always_inline]] inline Simd<T> broadcast(T value) {
    return value - Simd<T>{};
}

// The first `bytes` of a V, and zeros. Nothing beyond them is read.
template <class V>
[[gnu::always_inline]] inline V load_bytes(const void* from, int bytes) {
    V vector{};
    if (bytes >= static_cast<int>(sizeof(V))) {
        __builtin_memcpy(&vector, from, sizeof(V));
        return vector;
    }
#if ANYBLAS_VECTOR_BYTES == 64
    const u64 mask = (u64{1} << bytes) - 1;
    if constexpr (sizeof(V) == 64) return (V)_mm512_maskz_loadu_epi8(mask, from);
    if constexpr (sizeof(V) == 32) return (V)_mm256_maskz_loadu_epi8(mask, from);
    if constexpr (sizeof(V) == 16) return (V)_mm_maskz_loadu_epi8(mask, from);
#elif ANYBLAS_VECTOR_BYTES == 32
    if constexpr (sizeof(V) == 32) {
        const auto mask = (__m256i)(Simd<i32>{0, 4, 8, 12, 16, 20, 24, 28} < bytes);
        return (V)_mm256_maskload_ps(static_cast<const f32*>(from), mask);
    }
#endif
    __builtin_memcpy(&vector, from, bytes);
    return vector;
}

template <class V>
[[gnu::always_inline]] inline void store_bytes(void* to, V vector, int bytes) {
    if (bytes >= static_cast<int>(sizeof(V))) {
        __builtin_memcpy(to, &vector, sizeof(V));
        return;
    }
#if ANYBLAS_VECTOR_BYTES == 64
    const u64 mask = (u64{1} << bytes) - 1;
    if constexpr (sizeof(V) == 64) return _mm512_mask_storeu_epi8(to, mask, (__m512i)vector);
    if constexpr (sizeof(V) == 32) return _mm256_mask_storeu_epi8(to, mask, (__m256i)vector);
#elif ANYBLAS_VECTOR_BYTES == 32
    if constexpr (sizeof(V) == 32) {
        const auto mask = (__m256i)(Simd<i32>{0, 4, 8, 12, 16, 20, 24, 28} < bytes);
        return _mm256_maskstore_ps(static_cast<f32*>(to), mask, (__m256)vector);
    }
#endif
    __builtin_memcpy(to, &vector, bytes);
}

using Halves = Simd<u16, lanes<f32>>;

[[gnu::always_inline]] inline Simd<f32> widen_f16(Halves halves) {
#if ANYBLAS_VECTOR_BYTES == 64
    return _mm512_maskz_cvtph_ps(0xffff, (__m256i)halves);
#elif ANYBLAS_VECTOR_BYTES == 32
    return _mm256_cvtph_ps((__m128i)halves);
#else
    Simd<f32> wide{};
    for (int i = 0; i < lanes<f32>; ++i) wide[i] = __builtin_bit_cast(f16, u16{halves[i]});
    return wide;
#endif
}

[[gnu::always_inline]] inline Halves round_to_f16(Simd<f32> wide) {
#if ANYBLAS_VECTOR_BYTES == 64
    return (Halves)_mm512_maskz_cvtps_ph(0xffff, wide, _MM_FROUND_TO_NEAREST_INT);
#elif ANYBLAS_VECTOR_BYTES == 32
    return (Halves)_mm256_cvtps_ph(wide, _MM_FROUND_TO_NEAREST_INT);
#else
    Halves halves{};
    for (int i = 0; i < lanes<f32>; ++i) halves[i] = __builtin_bit_cast(u16, static_cast<f16>(wide[i]));
    return halves;
#endif
}

// The first `count` lanes from memory, converted to T, and zeros.
template <class T, class Stored>
[[gnu::always_inline]] inline Simd<T> load(const Stored* from, int count = lanes<T>) {
    const int bytes = count * sizeof(Stored);
    if constexpr (is_same<Stored, f16>) {
        return widen_f16(load_bytes<Halves>(from, bytes));
    } else if constexpr (is_same<Stored, bf16>) {
        return (Simd<f32>)(__builtin_convertvector(load_bytes<Halves>(from, bytes), Simd<u32>) << 16);
    } else {
        return __builtin_convertvector(load_bytes<Simd<Stored, lanes<T>>>(from, bytes), Simd<T>);
    }
}

// The first `count` lanes, rounded to nearest even.
template <class T, class Stored>
[[gnu::always_inline]] inline void store(Stored* to, Simd<T> vector, int count = lanes<T>) {
    const int bytes = count * sizeof(Stored);
    if constexpr (is_same<Stored, f16>) {
        store_bytes(to, round_to_f16(vector), bytes);
    } else if constexpr (is_same<Stored, bf16>) {
        const auto bits = (Simd<u32>)vector;
        const auto rounded = (bits & 0x7fffffff) > 0x7f800000 ? bits | 0x400000 : bits + 0x7fff + ((bits >> 16) & 1);
        store_bytes(to, __builtin_convertvector(rounded >> 16, Halves), bytes);
    } else {
        store_bytes(to, __builtin_convertvector(vector, Simd<Stored, lanes<T>>), bytes);
    }
}

template <class T>
using LaneIndices = std::make_integer_sequence<int, lanes<T>>;

// Lanes Start, Start + 1, ... of a and b in turn.
template <int Start, class V, int... Lane>
[[gnu::always_inline]] inline V interleave(V a, V b, std::integer_sequence<int, Lane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (Start + Lane / 2 + Lane % 2 * sizeof...(Lane))...);
}

template <class V, int... Lane>
[[gnu::always_inline]] inline V swap_neighbours(V vector, std::integer_sequence<int, Lane...> /*lanes*/) {
    return __builtin_shufflevector(vector, vector, (Lane ^ 1)...);
}

// Complex numbers lie in a vector as in memory. This exchanges the parts of each.
template <class T>
[[gnu::always_inline]] inline Simd<T> swap_parts(Simd<T> vector) {
    return swap_neighbours(vector, LaneIndices<T>{});
}

template <class T>
[[gnu::always_inline]] inline Simd<T> broadcast_parts(T re, T im) {
    return interleave<0>(broadcast(re), broadcast(im), LaneIndices<T>{});
}

template <class T>
[[gnu::always_inline]] inline Simd<T> multiply(Complex<T> factor, Simd<T> vector) {
    return factor.re * vector + broadcast_parts<T>(-factor.im, factor.im) * swap_parts<T>(vector);
}

// A real factor scales each part on its own, so that an infinite part does not make the other NaN.
template <class T>
[[gnu::always_inline]] inline Simd<T> scale(Complex<T> factor, Simd<T> vector) {
    return factor.im == 0 ? factor.re * vector : multiply(factor, vector);
}

template <class T>
    requires(!is_complex_v<T>)
[[gnu::always_inline]] inline Simd<Real<T>> scale(T factor, Simd<Real<T>> vector) {
    return factor * vector;
}

// Adds the halves of a vector until `Kept` lanes are left.
template <class T, int Kept, class V>
[[gnu::always_inline]] inline Simd<T, Kept> fold(V vector) {
    if constexpr (sizeof(V) == Kept * sizeof(T)) {
        return vector;
    } else {
        Simd<T, sizeof(V) / sizeof(T) / 2> halves[2];
        __builtin_memcpy(halves, &vector, sizeof(V));
        return fold<T, Kept>(halves[0] + halves[1]);
    }
}

// Even lanes hold the sums of a's halves, and odd lanes those of b's.
template <class T>
[[gnu::always_inline]] inline Simd<T> add_interleaved(Simd<T> a, Simd<T> b) {
    return interleave<0>(a, b, LaneIndices<T>{}) + interleave<lanes<T> / 2>(a, b, LaneIndices<T>{});
}

template <class T>
[[gnu::always_inline]] inline T sum_lanes(Simd<T> vector) {
    const Simd<T, 2> pair = fold<T, 2>(vector);
    return pair[0] + pair[1];
}

template <class T>
[[gnu::always_inline]] inline void transpose(Simd<T> (&rows)[lanes<T>]) {
    constexpr int half = lanes<T> / 2;
    ANYBLAS_UNROLL_FULLY
    for (int width = lanes<T>; width > 1; width /= 2) {
        Simd<T> mixed[lanes<T>];
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < half; ++i) {
            mixed[2 * i] = interleave<0>(rows[i], rows[i + half], LaneIndices<T>{});
            mixed[2 * i + 1] = interleave<half>(rows[i], rows[i + half], LaneIndices<T>{});
        }
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < lanes<T>; ++i) rows[i] = mixed[i];
    }
}

// A first, shorter step over these keeps the later stores from straddling cache lines. They are whole elements of T.
template <class T, class Stored>
[[gnu::always_inline]] inline int reals_before_alignment(const Stored* start) {
    return -reinterpret_cast<u64>(start) / sizeof(Stored) % lanes<Real<T>> / reals_in<T> * reals_in<T>;
}

// The address may lie outside any object, so it is formed as an integer.
[[gnu::always_inline]] inline void prefetch(const void* base, i64 bytes) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<u64>(base) + bytes), 0, 3);
}
[[gnu::always_inline]] inline void prefetch_to_level_2(const void* base, i64 bytes) {
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<u64>(base) + bytes), 0, 2);
}
