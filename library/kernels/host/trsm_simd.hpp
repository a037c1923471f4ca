// Forward substitution on a packed panel, for one ISA (see host/per_isa.hpp).

inline constexpr int panel_vectors = 2;
inline constexpr int panel_bytes = panel_vectors * vector_bytes;

// Solves solve_step<T> rows at a time: eight vectors of sums over the rows above, then the small triangle.
// With InPlace, the rows of `b` are read and written where they lie, so that the arithmetic hides their latency.
template <class T, bool InPlace>
void substitute(const PackedTriangle<T>& given, T alpha, T* panel, Rows<T> b) {
    using R = Real<T>;
    constexpr int rows = solve_step<T>, parts = reals_in<T>;
    const PackedTriangle<T> triangle = given;  // which the stores cannot change
    auto* x = reinterpret_cast<Simd<R>(*)[panel_vectors]>(panel);

    for (i64 first = 0; first < triangle.order; first += rows) {
        const T* a = triangle.rows + first * triangle.pitch;
        R* homes[rows];
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < rows; ++i) {
            homes[i] = reinterpret_cast<R*>(x[first + i]);
            if (!InPlace || first + i >= b.count) continue;
            homes[i] = parts_of(b.first + (first + i) * b.pitch);
            // Each row is a stream of its own, and they are more than the hardware follows.
            prefetch(homes[i], 0);
            prefetch(homes[i], panel_bytes - 1);
            prefetch_to_level_2(homes[i], 2 * panel_bytes - 1);
        }
        Simd<R> sums[rows][parts][panel_vectors] = {};  // by the real parts of A, and by its imaginary parts
        for (i64 l = 0; l < first; ++l) {
            ANYBLAS_UNROLL_FULLY
            for (int i = 0; i < rows; ++i) {
                ANYBLAS_UNROLL_FULLY
                for (int part = 0; part < parts; ++part) {
                    const R factor = reinterpret_cast<const R*>(a + i * triangle.pitch + l)[part];
                    ANYBLAS_UNROLL_FULLY
                    for (int v = 0; v < panel_vectors; ++v) sums[i][part][v] += factor * x[l][v];
                }
            }
        }
        Simd<R> solved[rows][panel_vectors];
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < rows; ++i) {
            const Pivot<T> divisor = triangle.diagonal[first + i];
            ANYBLAS_UNROLL_FULLY
            for (int v = 0; v < panel_vectors; ++v) {
                Simd<R> rest = scale(alpha, load<R>(homes[i] + v * lanes<R>)) - sums[i][0][v];
                if constexpr (parts == 2) rest -= broadcast_parts<R>(-1, 1) * swap_parts<R>(sums[i][1][v]);
                for (int l = 0; l < i; ++l) {
                    const T factor = a[i * triangle.pitch + first + l];
                    // One expression, which the compiler may fuse: each row waits for the one above.
                    if constexpr (parts == 1) {
                        rest -= factor * solved[l][v];
                    } else {
                        rest -= scale(factor, solved[l][v]);
                    }
                }
                x[first + i][v] = solved[i][v] = divisor.scale * scale(divisor.inverse, rest);
                if constexpr (InPlace) store<R>(homes[i] + v * lanes<R>, solved[i][v]);
            }
        }
    }
}
