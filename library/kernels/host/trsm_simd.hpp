// Forward substitution on a packed panel, for one ISA (see host/per_isa.hpp).

inline constexpr int panel_vectors = 2;
inline constexpr int panel_bytes = panel_vectors * vector_bytes;

// Solves solve_step<T> rows at a time: eight vectors of sums over the rows above, then the small triangle.
template <class T>
void substitute(const PackedTriangle<T>& triangle, T* panel) {
    using R = Real<T>;
    constexpr int rows = solve_step<T>, parts = reals_in<T>;
    auto* x = reinterpret_cast<Simd<R>(*)[panel_vectors]>(panel);

    for (i64 first = 0; first < triangle.order; first += rows) {
        const T* a = triangle.rows + first * triangle.pitch;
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
        ANYBLAS_UNROLL_FULLY
        for (int i = 0; i < rows; ++i) {
            const Pivot<T> divisor = triangle.diagonal[first + i];
            ANYBLAS_UNROLL_FULLY
            for (int v = 0; v < panel_vectors; ++v) {
                Simd<R> rest = x[first + i][v] - sums[i][0][v];
                if constexpr (parts == 2) rest -= broadcast_parts<R>(-1, 1) * swap_parts<R>(sums[i][1][v]);
                for (int l = 0; l < i; ++l) rest -= scale(a[i * triangle.pitch + first + l], x[first + l][v]);
                x[first + i][v] = divisor.scale * scale(divisor.inverse, rest);
            }
        }
    }
}
