// One warp's tile of gemm_warp, on the FP64 tensor cores.
#pragma once

#include "generic/gemm_output.hpp"
#include "generic/gemm_schedule.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

template <class Config>
struct DmmaWarpTile {
    using T = typename Config::Input;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;
    // An instruction takes 16 rows and 8 of k. A complex element's two parts count as two of each.
    static constexpr int halves = is_complex_v<T> ? 1 : 2;
    static_assert(tile_m % (8 * halves) == 0 && tile_n % 8 == 0 && tile_k % (4 * halves) == 0,
                  "tile_n must be a multiple of 8; tile_m of 16 and tile_k of 8, or of half that for complex types");

    struct Shared {};

    static void run(const Gemm& gemm, const GemmWork& work, Shared&) {
        Sums sums = {};
        if (work.depth > 0) multiply(gemm, work, sums);
        write(gemm, work, sums);
    }

private:
    static constexpr int rows = tile_m / 8, cols = tile_n / 8, depths = tile_k / 4;
    using Sums = f64[cols][rows / halves][2][2];

    // A tile of A, or of B transposed. Lane 4 g + t holds the elements (8 i + g, 4 l + t).
    template <int Lines>
    class Fragments {
    public:
        Fragments(const Matrix& matrix, i64 entry, i64 outer, i64 k)
            : outer_stride_(8 * matrix.row_stride),
              k_stride_(4 * matrix.col_stride),
              outer_left_(min<i64>(matrix.rows - outer, 8 * Lines) - lane_index() / 4),
              next_(matrix.data.entry<T>(entry) + (outer + lane_index() / 4) * matrix.row_stride +
                    (k + lane_index() % 4) * matrix.col_stride) {}

        // What lies beyond the matrix reads as zero.
        void load_next(int k_left) {
            ANYBLAS_UNROLL
            for (int l = 0; l < depths; ++l, next_ = moved(next_, k_stride_)) {
                const T* from = next_;
                ANYBLAS_UNROLL
                for (int i = 0; i < Lines; ++i, from = moved(from, outer_stride_))
                    at[l][i] = 8 * i < outer_left_ && 4 * l < k_left ? load(from) : T{};
            }
        }

        T at[depths][Lines];

    private:
        // Or the compiler would keep the address of every load in registers of its own.
        static const T* moved(const T* address, i64 step) {
            return reinterpret_cast<const T*>(computed_here(reinterpret_cast<u64>(address + step)));
        }

        i64 outer_stride_, k_stride_;
        int outer_left_;
        const T* next_;
    };

    static void multiply(const Gemm& gemm, const GemmWork& work, Sums& sums) {
        Fragments<rows> a(gemm.a, work.entry, work.row, work.k_begin);
        Fragments<cols> b(gemm.b.transposed(), work.entry, work.col, work.k_begin);
        ANYBLAS_NO_UNROLL
        for (int left = work.depth; left > 0; left -= tile_k) {
            a.load_next(left - lane_index() % 4);
            b.load_next(left - lane_index() % 4);
            ANYBLAS_UNROLL
            for (int l = 0; l < depths; l += halves) {
                ANYBLAS_UNROLL
                for (int i = 0; i < rows; i += halves) {
                    ANYBLAS_UNROLL
                    for (int j = 0; j < cols; ++j) accumulate(gemm, a, b, i, j, l, sums[j][i / halves]);
                }
            }
        }
    }

    static void accumulate(const Gemm& gemm, const Fragments<rows>& a, const Fragments<cols>& b, int i, int j, int l,
                           f64 (&sums)[2][2]) {
        if constexpr (is_complex_v<T>) {
            const c64 x = convert<c64>(a.at[l][i]), y = convert<c64>(b.at[l][j]);
            const f64 x_im = negate_if(gemm.a.conjugate, x.im);
            dmma(sums, {{x.re, negate_if(!gemm.a.conjugate, x.im)}, {x_im, x.re}},
                 {y.re, negate_if(gemm.b.conjugate, y.im)});
        } else {
            dmma(sums, {{a.at[l][i], a.at[l + 1][i]}, {a.at[l][i + 1], a.at[l + 1][i + 1]}},
                 {b.at[l][j], b.at[l + 1][j]});
        }
    }

    static f64 negate_if(bool negates, f64 value) {
        return __builtin_bit_cast(f64, __builtin_bit_cast(u64, value) ^ u64{negates} << 63);
    }

    static void write(const Gemm& gemm, const GemmWork& work, const Sums& sums) {
        const GemmOutput<T, T> output(gemm, work.entry, work.row, work.col, tile_m, tile_n);
        const int lane = computed_here(lane_index());
        const auto sum = [&](int i, int j, int pair) {
            const auto& block = sums[j][i / halves];
            if constexpr (is_complex_v<T>) {
                return convert<T>(c64{block[0][pair], block[1][pair]});
            } else {
                return convert<T>(block[i % 2][pair]);
            }
        };
        if (output.is_plain_store()) {
            ANYBLAS_UNROLL
            for (int run = 0; run < 2 * rows; ++run) {
                output.template write_along_row<cols>({run / 2 * 8 + lane / 4, lane % 4 * 2 + run % 2}, 8,
                                                      [&](int j) { return sum(run / 2, j, run % 2); });
            }
            return;
        }
        T flat[2 * rows * cols];
        ANYBLAS_UNROLL
        for (int i = 0; i < 2 * rows * cols; ++i) flat[i] = sum(i % rows, i / rows / 2, i / rows % 2);
        output.template write_in_steps<1, cols>(flat, [&](int j, int run) {
            return TilePlace{run % rows * 8 + lane / 4, j * 8 + lane % 4 * 2 + run / rows};
        });
    }
};

}  // namespace anyblas::gpu
