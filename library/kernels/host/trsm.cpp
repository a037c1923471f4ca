// The leaf of a triangular solve on the CPU. Columns of B are packed side by side, so that one vector solves several.
#include <algorithm>

#include "args/level3.hpp"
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

}  // namespace anyblas::host

#define ANYBLAS_PER_ISA "host/trsm_simd.hpp"
#include "host/per_isa.hpp"

namespace anyblas::host {
namespace {

// visit(row, col) over a block, in the order in which `matrix` lies in memory.
template <class Visit>
void walk(const Matrix& matrix, i64 rows, i64 cols, Visit visit) {
    if (matrix.row_stride == 1 || matrix.row_stride == -1) {
        for (i64 col = 0; col < cols; ++col) {
            for (i64 row = 0; row < rows; ++row) visit(row, col);
        }
    } else {
        for (i64 row = 0; row < rows; ++row) {
            for (i64 col = 0; col < cols; ++col) visit(row, col);
        }
    }
}

template <class T>
class Trsm {
public:
    explicit Trsm(Isa isa)
        : substitute_(ANYBLAS_FOR_ISA(isa, substitute<T>)), width_(*ANYBLAS_FOR_ISA(isa, panel_bytes) / sizeof(T)) {}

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
            const i64 b_cols_left = args.b.cols - first_col, cols = min(width_, b_cols_left);
            const Matrix b = args.b.block(0, first_col, args.b.rows, cols);
            T* const corner = b.data.entry<T>(entry);
            const auto in_b = [corner, b](i64 row, i64 col) -> T& {
                return corner[row * b.row_stride + col * b.col_stride];
            };
            const auto packed = [panel, width = width_](i64 row, i64 col) -> T& { return panel[row * width + col]; };

            if (args.needed.get<T>(entry) == T{}) {
                walk(b, b.rows, cols, [&](i64 row, i64 col) { in_b(row, col) = {}; });
                continue;
            }
            if (item == mine.first || first_col == 0) pack(args, entry, triangle);
            std::fill(panel + (cols < width_ || args.inverts ? 0 : b.rows * width_), rows, T{});
            const bool has_runs = b.col_stride == 1 && !args.inverts;  // as on the right side
            if (args.inverts) {
                for (i64 col = 0; col < cols; ++col) packed(first_col + col, col) = convert<T>(1);
            } else if (const T alpha = args.alpha.get<T>(entry); has_runs) {
                for (i64 row = 0; row < b.rows; ++row) {
                    // Each row is a stream of its own, and they are more than the hardware follows.
                    __builtin_prefetch(&in_b(row, min(2 * width_, b_cols_left - 1)), 1, 2);
                    std::transform(&in_b(row, 0), &in_b(row, 0) + cols, &packed(row, 0),
                                   [alpha](T x) { return scaled(alpha, x); });
                }
            } else {
                walk(b, b.rows, cols, [&](i64 row, i64 col) { packed(row, col) = scaled(alpha, in_b(row, col)); });
            }
            substitute_(triangle, panel);
            if (has_runs) {
                for (i64 row = 0; row < b.rows; ++row) std::copy_n(&packed(row, 0), cols, &in_b(row, 0));
                continue;
            }
            const i64 first_written = args.inverts ? first_col + args.unit_diagonal : -cols;
            walk(b, b.rows, cols, [&](i64 row, i64 col) {
                if (row - col >= first_written) in_b(row, col) = packed(row, col);
            });
        }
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

    void (*substitute_)(const PackedTriangle<T>&, T*);
    i64 width_;  // of a panel, in elements
};

}  // namespace

Kernel make_trsm(const KernelSpec& spec, Isa isa) {
    return for_classic_type(spec.types.compute, [isa]<class T>(T) { return kernel_taking<TrsmArgs>(Trsm<T>(isa)); });
}

}  // namespace anyblas::host
