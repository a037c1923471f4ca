// GEMM on Hopper's FP64 tensor cores for products that memory bounds: small batches, and those with a short k. Each
// warp takes a tile on its own, and loads its fragments straight from global memory, so there is no barrier to wait at.
#pragma once

#include "generic/gemm_output.hpp"
#include "generic/gemm_schedule.hpp"
#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

template <class Config>
struct GemmWarp {
    using Args = GemmArgs;
    using T = typename Config::Input;
    static constexpr bool waits_itself = true;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;
    // An instruction takes 16 rows and 8 of k. A complex element's two parts count as two of each.
    static constexpr int halves = is_complex_v<T> ? 1 : 2;
    static_assert(tile_m % (8 * halves) == 0 && tile_n % 8 == 0 && tile_k % (4 * halves) == 0,
                  "tile_n must be a multiple of 8; tile_m of 16 and tile_k of 8, or of half that for complex types");
    static_assert(Config::threads % wave_size == 0, "threads must be a multiple of 32");

    struct Shared {};

    static void run(const Args& args, Shared&) {
        const Gemm& gemm = args.gemm;
        const u32 item = (args.schedule.first_item + block_index()) * (Config::threads / wave_size) + warp_index();
        if (item >= args.schedule.items) return;
        GemmWork work = locate_work(gemm, args.schedule, item, tile_m, tile_n);
        if (gemm.d.data.indirect) prefetch_later_pointers(gemm, work.entry);
        wait_for_earlier_kernels();
        work = unless_alpha_is_zero<T>(gemm, args.schedule, work);
        if (!work.is_needed) return;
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

    // Spares the warp of a later entry a trip to memory before its first load, and one before its store.
    static void prefetch_later_pointers(const Gemm& gemm, i64 entry) {
        constexpr int ahead = 8192;  // more than a card works on at a time
        const auto prefetch = [&](const Batch& data) {
            if (data.indirect && data.base != nullptr)
                prefetch_into_l2(static_cast<const u64*>(data.base) + entry + ahead);
        };
        if (entry + ahead >= gemm.batch) return;
        prefetch(gemm.a.data);
        prefetch(gemm.b.data);
        prefetch(gemm.d.data);
    }

    // All of a matrix that has no gaps, in one request. The loads would ask for it in slivers, a step of k at a time.
    static void prefetch_if_dense(const Matrix& matrix, i64 entry) {
        const i64 elements = matrix.rows * matrix.cols;
        if (matrix.leading_dimension() == (matrix.is_column_major() ? matrix.rows : matrix.cols) &&
            elements * sizeof(T) <= most_prefetched_bytes)
            prefetch_into_l2(matrix.data.entry<T>(entry), elements * sizeof(T));
    }

    static void multiply(const Gemm& gemm, const GemmWork& work, Sums& sums) {
        if (Config::prefetches != 0 && work.row == 0 && work.col == 0 && is_elected()) {
            prefetch_if_dense(gemm.a, work.entry);
            prefetch_if_dense(gemm.b, work.entry);
            if (!(gemm.beta.get<T>(work.entry) == T{})) prefetch_if_dense(gemm.c, work.entry);
        }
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
