// Level 1 on contiguous elements, for one ISA (see host/per_isa.hpp). T is the type that the arithmetic is done in;
// P is the stored type of a real, or of a complex number's parts.

inline constexpr int sums_in_flight = 4;

template <class T>
[[gnu::always_inline]] inline Simd<Real<T>> times(T factor, bool is_real, Simd<Real<T>> vector) {
    if constexpr (is_complex_v<T>) {
        return is_real ? factor.re * vector : multiply(factor, vector);
    } else {
        return factor * vector;
    }
}

template <MapKind kind, class T, class P>
[[gnu::always_inline]] inline void map_vector(const ElementMap<T>& map, P* x, P* y, int count) {
    using R = Real<T>;
    const Simd<R> old_x = load<R>(x, count);
    if constexpr (kind == MapKind::scale) {
        store<R>(x, times(map.xy, map.is_real, old_x), count);
    } else if constexpr (kind == MapKind::copy) {
        store<R>(y, old_x, count);
    } else {
        const Simd<R> old_y = load<R>(y, count);
        if constexpr (kind == MapKind::swap) {
            store<R>(x, old_y, count);
            store<R>(y, old_x, count);
        } else if constexpr (kind == MapKind::axpy && !is_complex_v<T>) {
            store<R>(y, map.xy * old_x + old_y, count);
        } else if constexpr (kind == MapKind::axpy) {
            store<R>(y, times(map.xy, map.is_real, old_x) + old_y, count);
        } else {
            store<R>(x, map.xx * old_x + times(map.xy, map.is_real, old_y), count);
            store<R>(y, map.yy * old_y + times(map.yx, map.is_real, old_x), count);
        }
    }
}

template <MapKind kind, class T, class P>
void map_reals(const ElementMap<T>& given, P* x, P* y, i64 reals) {
    const ElementMap<T> map = given;  // which the stores cannot change
    constexpr int width = lanes<Real<T>>;
    i64 at = min<i64>(reals_before_alignment<T>(y), reals);
    if (at > 0) map_vector<kind>(map, x, y, at);
    ANYBLAS_PRAGMA(GCC unroll 2)
    for (; at + width <= reals; at += width) map_vector<kind>(map, x + at, y + at, width);
    if (at < reals) map_vector<kind>(map, x + at, y + at, reals - at);
}

template <class T, class P>
void map_run(const ElementMap<T>& map, P* x, P* y, i64 reals) {
    switch (map.kind) {
        case MapKind::copy: return map_reals<MapKind::copy>(map, x, y, reals);
        case MapKind::swap: return map_reals<MapKind::swap>(map, x, y, reals);
        case MapKind::scale: return map_reals<MapKind::scale>(map, x, y, reals);
        case MapKind::axpy: return map_reals<MapKind::axpy>(map, x, y, reals);
        default: return map_reals<MapKind::rotate>(map, x, y, reals);
    }
}

// Adds terms.add(sum, at, count) over all vectors; lanes beyond the end hold zeros.
template <class Sums, class Terms>
[[gnu::always_inline]] inline Sums sum_vectors(const Terms& terms, int width, i64 reals) {
    Sums sums[sums_in_flight] = {};
    i64 at = 0;
    for (; at + sums_in_flight * width <= reals; at += sums_in_flight * width) {
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < sums_in_flight; ++i) terms.add(sums[i], at + i * width, width);
    }
    for (; at < reals; at += width) terms.add(sums[0], at, min<i64>(reals - at, width));
    static_assert(sums_in_flight == 4);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <class R, class P>
struct Products {
    const P *x, *y;

    [[gnu::always_inline]] void add(Simd<R>& sum, i64 at, int count) const {
        sum += load<R>(x + at, count) * load<R>(y + at, count);
    }
};

// Lanes of (re re, im im) and of (re im, im re).
template <class R>
struct ProductsOfParts {
    Simd<R> like, unlike;

    [[gnu::always_inline]] ProductsOfParts operator+(const ProductsOfParts& other) const {
        return {like + other.like, unlike + other.unlike};
    }
};

template <class R>
struct ComplexProducts {
    const R *x, *y;

    [[gnu::always_inline]] void add(ProductsOfParts<R>& sums, i64 at, int count) const {
        const Simd<R> xs = load<R>(x + at, count), ys = load<R>(y + at, count);
        sums.like += xs * ys;
        sums.unlike += xs * swap_parts<R>(ys);
    }
};

template <class T, class P>
T dot_run(const P* x, const P* y, i64 reals, bool conjugate_x) {
    using R = Real<T>;
    if constexpr (is_complex_v<T>) {
        const auto sums = sum_vectors<ProductsOfParts<R>>(ComplexProducts<R>{x, y}, lanes<R>, reals);
        const R sign = conjugate_x ? -1 : 1;
        return {sum_lanes<R>(sums.like * broadcast_parts<R>(1, -sign)),
                sum_lanes<R>(sums.unlike * broadcast_parts<R>(1, sign))};
    } else {
        return sum_lanes<R>(sum_vectors<Simd<R>>(Products<R, P>{x, y}, lanes<R>, reals));
    }
}

template <class R>
[[gnu::always_inline]] inline Simd<R> without_signs(Simd<R> vector) {
    return (Simd<R>)((Simd<u32>)vector & ~(Simd<u32>)broadcast<R>(-0.0));
}

template <class R>
struct Magnitudes {
    const R* x;

    [[gnu::always_inline]] void add(Simd<R>& sum, i64 at, int count) const {
        sum += without_signs<R>(load<R>(x + at, count));
    }
};

template <class R>
R asum_run(const R* x, i64 reals) {
    return sum_lanes<R>(sum_vectors<Simd<R>>(Magnitudes<R>{x}, lanes<R>, reals));
}

template <class R, class P>
struct ScaledSquares {
    const P* x;
    R scale;

    [[gnu::always_inline]] void add(Simd<R>& sum, i64 at, int count) const {
        const Simd<R> scaled = scale * load<R>(x + at, count);
        sum += scaled * scaled;
    }
};

template <class R, class P>
R squares_run(const P* x, i64 reals, R scale) {
    return sum_lanes<R>(sum_vectors<Simd<R>>(ScaledSquares<R, P>{x, scale}, lanes<R>, reals));
}

// The largest of sign * (|re| + |im|) that is not NaN. `reals` is a multiple of key_grain.
template <class T>
Real<T> largest_key(const Real<T>* x, i64 reals, Real<T> sign) {
    using R = Real<T>;
    static_assert(key_grain % (sums_in_flight * lanes<R>) == 0);
    R largest = -infinity<R>();
    Simd<R> best[sums_in_flight];
    for (Simd<R>& vector : best) vector = broadcast(largest);
    for (i64 at = 0; at < reals; at += sums_in_flight * lanes<R>) {
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < sums_in_flight; ++i) {
            Simd<R> keys = without_signs<R>(load<R>(x + at + i * lanes<R>));
            if constexpr (is_complex_v<T>) keys += swap_parts<R>(keys);
            keys *= sign;
            best[i] = keys > best[i] ? keys : best[i];
        }
    }
    for (const Simd<R>& vector : best) best[0] = vector > best[0] ? vector : best[0];
    for (int lane = 0; lane < lanes<R>; ++lane) largest = max<R>(largest, best[0][lane]);
    return largest;
}
