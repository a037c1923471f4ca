// One warp's tile of gemm_warp, for 16-bit types. An instruction does not mind the order of its rows, its columns or
// its terms, so each lane takes those that lie side by side in memory. It computes D transposed, which leaves a lane
// with consecutive rows.
#pragma once

#include "generic/gemm_output.hpp"
#include "generic/gemm_schedule.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

// 32 of k of a tile of A, or of B transposed. Lane 4 g + t holds `Lines` rows from Lines g on, and 8 of k from 8 t on.
template <int Lines>
class HalfFragments {
public:
    static constexpr int depth = 32, run = 8;

    HalfFragments(const Matrix& matrix, i64 entry, i64 outer)
        : k_major_(!matrix.is_column_major()),
          pitch_(matrix.leading_dimension()),
          outer_left_(min<i64>(matrix.rows - outer, 8 * Lines) - lane_index() / 4 * Lines) {
        const u16* start = matrix.data.entry<u16>(entry);
        alignment_ = reinterpret_cast<u64>(start) / sizeof(u16) | pitch_ | (k_major_ ? matrix.cols : matrix.rows);
        next_ =
            start + (outer + lane_index() / 4 * Lines) * matrix.row_stride + lane_index() % 4 * run * matrix.col_stride;
    }

    // What lies beyond the matrix reads as zero.
    void load_next(int k_left) {
        k_left -= lane_index() % 4 * run;
        if (k_major_) {
            load_runs<Lines, run>(outer_left_, k_left);
        } else {
            load_runs<run, Lines>(k_left, outer_left_);
        }
        next_ += k_major_ ? depth : depth * pitch_;
    }

    // Apart from the loads, so that those of both operands are in flight together.
    void pair_along_k() {
        if (k_major_) return;
        u32 paired[Lines * run / 2];
        ANYBLAS_UNROLL
        for (int i = 0; i < Lines * run / 2; ++i) {
            const int line = i / (run / 2), first = i % (run / 2) * Lines + line / 2;
            constexpr u32 low_halves = 0x5410, high_halves = 0x7632;
            paired[i] = __nvvm_prmt(words_[first], words_[first + Lines / 2], line % 2 == 0 ? low_halves : high_halves);
        }
        ANYBLAS_UNROLL
        for (int i = 0; i < Lines * run / 2; ++i) words_[i] = paired[i];
    }

    u32 pair(int line, int index) const { return words_[line * (run / 2) + index]; }

private:
    template <int Runs, int Length>
    void load_runs(int runs_left, int length_left) {
        if (alignment_ % Length == 0) return load_pieces<Runs, Length, Length>(runs_left, length_left);
        if (Length > 2 && alignment_ % 2 == 0) return load_pieces<Runs, Length, 2>(runs_left, length_left);
        load_pieces<Runs, Length, 1>(runs_left, length_left);
    }

    // A piece of `Width` elements is wholly inside the matrix, or wholly outside.
    template <int Runs, int Length, int Width>
    void load_pieces(int runs_left, int length_left) {
        const u16* from = next_;
        ANYBLAS_UNROLL
        for (int i = 0; i < Runs; ++i) {
            const int left = i < runs_left ? length_left : 0;
            u32* words = words_ + i * Length / 2;
            ANYBLAS_UNROLL
            for (int j = 0; j < Length; j += max(Width, 2)) {
                if constexpr (Width == 1) {
                    const u32 low = j < left ? load(from + j) : 0, high = j + 1 < left ? load(from + j + 1) : 0;
                    words[j / 2] = low | high << 16;
                } else {
                    Pack<u32, Width / 2> piece{};
                    if (j < left) piece = load_pack<Width / 2>(reinterpret_cast<const u32*>(from + j));
                    ANYBLAS_UNROLL
                    for (int word = 0; word < Width / 2; ++word) words[j / 2 + word] = piece.at[word];
                }
            }
            // Or the compiler would keep the address of every run in registers of its own.
            from = reinterpret_cast<const u16*>(computed_here(reinterpret_cast<u64>(from + pitch_)));
        }
    }

    bool k_major_;
    i64 pitch_;
    int outer_left_;
    u32 alignment_;  // in elements: has a bit set wherever some line's start or end has one
    const u16* next_;
    u32 words_[Lines * run / 2];
};

template <class Config>
struct HalfWarpTile {
    using Input = typename Config::Input;
    using Output = typename Config::Output;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, rows = tile_m / 8, cols = tile_n / 8;
    static_assert((tile_m == 16 || tile_m == 32) && (tile_n == 16 || tile_n == 32 || tile_n == 64) &&
                      Config::tile_k == HalfFragments<rows>::depth,
                  "for 16-bit types tile_m must be 16 or 32, tile_n 16, 32 or 64, and tile_k 32");

    struct Shared {
        alignas(16) f32 turned[Config::threads / wave_size][8][tile_m + 4];
    };

    static void run(const Gemm& gemm, const GemmWork& work, Shared& shared) {
        Sums sums = {};
        if (work.depth > 0) multiply(gemm, work, sums);
        write(gemm, work, sums, shared);
    }

private:
    // Lane 4 g + t holds, in sums[j][i][h][p], row (2 t + p) rows + i of column g cols + 2 j + h.
    using Sums = f32[cols / 2][rows][2][2];

    static void multiply(const Gemm& gemm, const GemmWork& work, Sums& sums) {
        HalfFragments<rows> a(gemm.a, work.entry, work.row);
        HalfFragments<cols> b(gemm.b.transposed(), work.entry, work.col);
        ANYBLAS_NO_UNROLL
        for (int left = work.depth; left > 0; left -= Config::tile_k) {
            a.load_next(left);
            b.load_next(left);
            a.pair_along_k();
            b.pair_along_k();
            ANYBLAS_UNROLL
            for (int step = 0; step < rows * cols; ++step) {
                const int i = step % rows, j = step / rows % (cols / 2), l = step / rows / (cols / 2) * 2;
                hmma<Input>(
                    sums[j][i],
                    {{b.pair(2 * j, l), b.pair(2 * j, l + 1)}, {b.pair(2 * j + 1, l), b.pair(2 * j + 1, l + 1)}},
                    {a.pair(i, l), a.pair(i, l + 1)});
            }
        }
    }

    static void write(const Gemm& gemm, const GemmWork& work, const Sums& sums, Shared& shared) {
        constexpr int run = 2 * rows, together = min(cols, 4);
        const GemmOutput<Output, f32> output(gemm, work.entry, work.row, work.col, tile_m, tile_n);
        const int lane = computed_here(lane_index());
        const auto sum = [&](int col, int row) { return sums[col / 2][row % rows][col % 2][row / rows]; };
        if (output.template can_write_runs<run>()) {
            ANYBLAS_UNROLL
            for (int first = 0; first < cols; first += together) {
                output.template write_runs<run, together>(
                    [&](int col) { return TilePlace{lane % 4 * run, lane / 4 * cols + first + col}; },
                    [&](int col, int row) { return sum(first + col, row); });
            }
            return;
        }
        // Single elements fill whole sectors only if neighbouring lanes have neighbouring rows.
        auto& turned = shared.turned[warp_index()];
        ANYBLAS_UNROLL
        for (int col = 0; col < cols; ++col) {
            warp_barrier();
            ANYBLAS_UNROLL
            for (int row = 0; row < run; row += 4) {
                write_pack<4>(&turned[lane / 4][lane % 4 * run + row],
                              {{sum(col, row), sum(col, row + 1), sum(col, row + 2), sum(col, row + 3)}});
            }
            warp_barrier();
            output.template write_along_row<8>({lane, col}, cols, [&](int i) { return turned[i][lane % tile_m]; });
        }
    }
};

}  // namespace anyblas::gpu
