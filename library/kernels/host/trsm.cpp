// The leaf of a triangular solve on the CPU. Columns of B are packed side by side, so that one vector solves several.
#include <algorithm>

#include "args/level3.hpp"
#include "host/gemm_parts.hpp"
#include "host/thread_pool.hpp"

namespace anyblas::host {

template <class T>
inline constexpr int solve_step = is_complex_v<T> ? 2 : 4;

// Row-major, and padded with rows of the identity to a multiple of solve_step.
template <class T>
struct PackedTriangle {
    i64 order, pitch;
    T* rows;
    Pivot<T>* diagonal;
};

// Contiguous rows of B, each as wide as a panel.
template <class T>
struct Rows {
    T* first = nullptr;
    i64 pitch = 0, count = 0;
};

}  // namespace anyblas::host

#define ANYBLAS_PER_ISA "host/trsm_simd.hpp"
#include "host/per_isa.hpp"

namespace anyblas::host {
namespace {

// visit(row, col) from `first_row` on, in the order in which `matrix` lies in memory.
template <class Visit>
void walk(const Matrix& matrix, i64 first_row, Visit visit) {
    const i64 rows = matrix.rows, cols = matrix.cols;
    if (matrix.row_stride == 1 || matrix.row_stride == -1) {
        for (i64 col = 0; col < cols; ++col) {
            for (i64 row = first_row; row < rows; ++row) visit(row, col);
        }
    } else {
        for (i64 row = first_row; row < rows; ++row) {
            for (i64 col = 0; col < cols; ++col) visit(row, col);
        }
    }
}

template <class T>
class Trsm {
public:
    Trsm(Isa isa, const GemmParts& f32_parts)
        : substitute_(ANYBLAS_FOR_ISA(isa, substitute<T, false>)),
          substitute_in_place_(ANYBLAS_FOR_ISA(isa, substitute<T, true>)),
          transpose_(f32_parts.transpose),
          width_(*ANYBLAS_FOR_ISA(isa, panel_bytes) / sizeof(T)) {}

    void operator()(const TrsmArgs& args, int threads) const {
        // An inverse may overwrite A, so no other thread may still have to pack that.
        const i64 panels = ceil_div(args.b.cols, width_), grain = args.inverts ? panels : 1;
        run_shares(threads, [&](int share) {
            solve_panels(args, panels, share_of(panels * args.batch, share, threads, grain));
        });
    }

private:
    void solve_panels(const TrsmArgs& args, i64 panels, Range mine) const {
        // The odd pitch keeps the rows of a step in different cache sets.
        const i64 order = round_up(args.a.rows, solve_step<T>), pitch = order + 1;
        T* panel = reinterpret_cast<T*>(thread_buffer(order * ((width_ + pitch) * sizeof(T) + sizeof(Pivot<T>))));
        T* rows = panel + order * width_;
        const PackedTriangle<T> triangle{order, pitch, rows, reinterpret_cast<Pivot<T>*>(rows + order * pitch)};

        for (i64 item = mine.first; item < mine.end; ++item) {
            const i64 entry = item / panels, first_col = item % panels * width_;
            const Matrix b = args.b.block(0, first_col, args.b.rows, min(width_, args.b.cols - first_col));
            T* const corner = b.data.entry<T>(entry);
            const auto in_b = [corner, b](i64 row, i64 col) -> T& {
                return corner[row * b.row_stride + col * b.col_stride];
            };

            if (args.needed.get<T>(entry) == T{}) {
                walk(b, 0, [&](i64 row, i64 col) { in_b(row, col) = {}; });
                continue;
            }
            if (item == mine.first || first_col == 0) pack(args, entry, triangle);
            std::fill(panel + (b.cols < width_ || args.inverts ? 0 : b.rows * width_), rows, T{});
            if (args.inverts) {
                for (i64 col = 0; col < b.cols; ++col) panel[(first_col + col) * width_ + col] = convert<T>(1);
                substitute_(triangle, convert<T>(1), panel, {});
                walk(b, 0, [&](i64 row, i64 col) {
                    if (row - col >= first_col + args.unit_diagonal) in_b(row, col) = panel[row * width_ + col];
                });
            } else if (b.cols == width_ && b.col_stride == 1) {  // as on the right side
                substitute_in_place_(triangle, args.alpha.get<T>(entry), panel, {corner, b.row_stride, b.rows});
            } else {
                solve_copy(triangle, args.alpha.get<T>(entry), b, corner, panel);
            }
        }
    }

    void solve_copy(const PackedTriangle<T>& triangle, T alpha, const Matrix& b, T* corner, T* panel) const {
        constexpr i64 bytes = sizeof(T);
        const i64 width = width_, down = b.row_stride, across = b.col_stride;
        if (across == 1) {
            for (i64 row = 0; row < b.rows; ++row) std::copy_n(corner + row * down, b.cols, panel + row * width);
            substitute_(triangle, alpha, panel, {});
            for (i64 row = 0; row < b.rows; ++row) std::copy_n(panel + row * width, b.cols, corner + row * down);
            return;
        }
        // GEMM's loop transposes the whole squares of vectors. Wider elements move as fast one by one.
        const i64 lanes = width / generic::panel_vectors;
        const i64 rows = is_same<T, f32> && b.cols == width ? b.rows & -lanes : 0;
        const i64 lowest_in_memory = down < 0 && rows > 0 ? rows - 1 : 0;
        char* columns = reinterpret_cast<char*>(corner + lowest_in_memory * down);
        char* packed = reinterpret_cast<char*>(panel + lowest_in_memory * width);
        const i64 column_pitch = across * bytes, packed_pitch = down * width * bytes;

        if (rows > 0) transpose_({columns, column_pitch, rows, width, packed, packed_pitch, width * column_pitch});
        walk(b, rows, [=](i64 row, i64 col) { panel[row * width + col] = corner[row * down + col * across]; });
        substitute_(triangle, alpha, panel, {});
        if (rows > 0) transpose_({packed, packed_pitch, width, rows, columns, column_pitch});
        walk(b, rows, [=](i64 row, i64 col) { corner[row * down + col * across] = panel[row * width + col]; });
    }

    static void pack(const TrsmArgs& args, i64 entry, const PackedTriangle<T>& triangle) {
        const Matrix a = args.a;
        const T* corner = a.data.entry<T>(entry);
        const auto at = [&](i64 row, i64 col) {
            return conjugate_if(a.conjugate, corner[row * a.row_stride + col * a.col_stride]);
        };
        for (i64 row = 0; row < triangle.order; ++row) {
            const bool is_padding = row >= a.rows;
            for (i64 col = 0; col < row; ++col)
                triangle.rows[row * triangle.pitch + col] = is_padding ? T{} : at(row, col);
            triangle.diagonal[row] = Pivot<T>::of(is_padding || args.unit_diagonal ? convert<T>(1) : at(row, row));
        }
    }

    using Substitute = void (*)(const PackedTriangle<T>&, T alpha, T* panel, Rows<T>);
    Substitute substitute_, substitute_in_place_;
    void (*transpose_)(const Runs&);  // of f32
    i64 width_;                       // of a panel, in elements
};

}  // namespace

Kernel make_trsm(const KernelSpec& spec, Isa isa) {
    const std::optional<GemmParts> f32_parts = gemm_parts(isa, Types::all(Type::f32));
    if (!f32_parts) return nullptr;
    return for_classic_type(spec.types.compute,
                            [&]<class T>(T) { return kernel_taking<TrsmArgs>(Trsm<T>(isa, *f32_parts)); });
}

}  // namespace anyblas::host
