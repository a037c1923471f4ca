// The epilogue of every GPU GEMM: D = alpha sums + beta C on one tile, clipped to the matrix and its triangle.
#pragma once

#include "args/gemm.hpp"
#include "primitives/gpu.hpp"

namespace anyblas::gpu {

// Counted from the tile's corner.
struct TilePlace {
    int row, col;
};

template <class Output, class Compute>
class GemmOutput {
public:
    GemmOutput(const Gemm& gemm, i64 entry, i64 row, i64 col, int tile_m, int tile_n)
        : alpha_(gemm.alpha.get<Compute>(entry)),
          beta_(gemm.beta.get<Compute>(entry)),
          reads_c_(!(beta_ == Compute{})),
          ldc_(reads_c_ ? gemm.c.col_stride : 0),
          ldd_(gemm.d.col_stride),
          c_(reads_c_ ? gemm.c.data.entry<Output>(entry) + row + col * ldc_ : nullptr),
          d_(gemm.d.data.entry<Output>(entry) + row + col * ldd_),
          rows_(max<i64>(min<i64>(tile_m, gemm.m() - row), 0)),
          cols_(max<i64>(min<i64>(tile_n, gemm.n() - col), 0)),
          diagonal_(max<i64>(min<i64>(col - row, far), -far)),
          lowest_(gemm.fill == Fill::lower ? diagonal_ : -far),
          highest_(gemm.fill == Fill::upper ? diagonal_ : far),
          real_diagonal_(gemm.real_diagonal) {}

    // Whether the tile is all alpha sums, but for the edges of the matrix.
    bool is_plain_store() const { return !reads_c_ && !meets_diagonal(); }
    bool reaches(TilePlace at) const { return at.row < rows_ && at.col < cols_; }

    // Where there is no triangle: sum(i) goes `i * col_step` columns to the right of `first`.
    template <int Count, class Sum>
    void write_along_row(TilePlace first, int col_step, Sum sum) const {
        const int cols_left = first.row < rows_ ? cols_ - first.col : 0;
        Compute scaled_c[Count] = {};
        if (reads_c_ && cols_left > 0) {
            // The last column is read again in place of those past the edge: with no branch, all loads overlap.
            const Output* from = c_ + first.row + first.col * ldc_;
            ANYBLAS_UNROLL
            for (int i = 0; i < Count; ++i, from += i * col_step < cols_left ? col_step * ldc_ : 0)
                scaled_c[i] = multiply_add(beta_, convert<Compute>(load(from)), {});
        }
        Output* to = d_ + first.row + first.col * ldd_;
        ANYBLAS_UNROLL
        for (int i = 0; i < Count; ++i, to += col_step * ldd_) {
            if (i * col_step < cols_left) store(to, convert<Output>(multiply_add(alpha_, sum(i), scaled_c[i])));
        }
    }

    // Writes `Runs` runs of `Rows` consecutive rows. place(run) is where a run starts, at a multiple of Rows, and
    // sum(run, i) is its i-th sum. C is loaded for all runs before any is stored, so the loads overlap.
    template <int Rows, int Runs, class Place, class Sum>
    void write(Place place, Sum sum) const {
        if constexpr (Rows > 1) {
            if (can_write_runs<Rows>()) {
                write_runs<Rows, Runs>(place, sum);
                return;
            }
        }
        write_runs<1, Rows * Runs>(
            [&](int element) {
                const TilePlace start = place(element / Rows);
                return TilePlace{start.row + element % Rows, start.col};
            },
            [&](int element, int) { return sum(element / Rows, element % Rows); });
    }

    // Writes all of a thread's sums, in `Steps` calls of write() with place(step, run). The loop stays rolled to keep
    // the code small, and moves the sums down so that their indices stay constant.
    template <int Rows, int Steps, int N, class Place>
    void write_in_steps(Compute (&sums)[N], Place place) const {
        ANYBLAS_NO_UNROLL
        for (int step = 0; step < Steps; ++step) {
            write<Rows, N / Steps / Rows>([&](int run) { return place(step, run); },
                                          [&](int run, int i) { return sums[run * Rows + i]; });
            ANYBLAS_UNROLL
            for (int i = 0; i < N - N / Steps; ++i) sums[i] = sums[i + N / Steps];
        }
    }

    template <int Rows>
    bool can_write_runs() const {
        return rows_ % Rows == 0 && !meets_diagonal() && is_pack_aligned<Rows>(d_, ldd_) &&
               is_pack_aligned<Rows>(c_, ldc_);
    }

    // As write(), for a caller that has asked can_write_runs, or whose runs are single elements.
    template <int Rows, int Runs, class Place, class Sum>
    void write_runs(Place place, Sum sum) const {
        const auto is_written = [&](TilePlace at) {
            const bool in_triangle = Rows > 1 || (at.row - at.col >= lowest_ && at.row - at.col <= highest_);
            return at.row < rows_ && at.col < cols_ && in_triangle;
        };
        Pack<Output, Rows> old[Runs] = {};
        if (reads_c_) {
            ANYBLAS_UNROLL
            for (int run = 0; run < Runs; ++run) {
                const TilePlace at = place(run);
                if (is_written(at)) old[run] = load_run<Rows>(c_ + at.row + at.col * ldc_);
            }
        }
        ANYBLAS_UNROLL
        for (int run = 0; run < Runs; ++run) {
            const TilePlace at = place(run);
            const bool is_real = Rows == 1 && real_diagonal_ && at.row - at.col == diagonal_;
            Pack<Output, Rows> result;
            ANYBLAS_UNROLL
            for (int i = 0; i < Rows; ++i) {
                const Compute scaled_c = multiply_add(beta_, real_if(is_real, convert<Compute>(old[run].at[i])), {});
                result.at[i] = convert<Output>(real_if(is_real, multiply_add(alpha_, sum(run, i), scaled_c)));
            }
            if (is_written(at)) store_run(d_ + at.row + at.col * ldd_, result);
        }
    }

private:
    static constexpr int far = 1 << 20;  // beyond any tile

    bool meets_diagonal() const { return lowest_ > -cols_ || highest_ < rows_; }

    static Compute real_if(bool is_real, Compute value) {
        if constexpr (is_complex_v<Compute>) value.im = is_real ? 0 : value.im;
        return value;
    }

    // A single complex element is aligned only like its parts.
    template <int Rows>
    static Pack<Output, Rows> load_run(const Output* address) {
        if constexpr (Rows == 1) return {{load(address)}};
        return load_pack<Rows>(address);
    }
    template <int Rows>
    static void store_run(Output* address, const Pack<Output, Rows>& run) {
        if constexpr (Rows == 1) {
            store(address, run.at[0]);
        } else {
            store_pack(address, run);
        }
    }

    Compute alpha_, beta_;
    bool reads_c_;
    i64 ldc_, ldd_;
    const Output* c_;
    Output* d_;
    int rows_, cols_;
    int diagonal_, lowest_, highest_;  // values of row - col: on the diagonal, and the range that is written
    bool real_diagonal_;
};

}  // namespace anyblas::gpu
