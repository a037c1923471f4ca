// Real and complex GEMM on Hopper's FP64 tensor cores. They match the FP32 units' peak and come closer to it, so
// single precision runs here too: widened as it is read, and rounded at the end. A warpgroup of producers fills a
// ring of stages, through the copy engine where an operand's alignment allows.
#pragma once

#include "nvidia/gemm_dmma_tile.hpp"
#include "nvidia/gemm_pipeline.hpp"

namespace anyblas::gpu {

template <class Config>
struct GemmDmma {
    using Args = TensorGemmArgs;
    using Input = typename Config::Input;
    using Compute = typename Config::Compute;
    static constexpr bool waits_itself = true;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;
    static constexpr int warp_m = Config::warp_m, warp_n = Config::warp_n, stages = Config::stages;
    static constexpr int math_threads = Config::threads - warpgroup_size;
    static constexpr int blocks_m = warp_m / 16, blocks_n = warp_n / 16;
    static_assert(warp_m % 16 == 0 && warp_n % 16 == 0);
    static_assert(tile_m * tile_n == warp_m * warp_n * (math_threads / wave_size),
                  "threads must be 128, and 32 for each warp's tile");

    using TileA = DmmaTile<Input, tile_m, tile_k>;
    using TileB = DmmaTile<Input, tile_n, tile_k>;
    struct Stage {
        TileA a;
        TileB b;
    };
    struct Shared {
        Stage stage[stages];
        RingBarriers<stages> ring;
        u32 flag;
    };
    static_assert(sizeof(Shared) <= 227 * 1024, "too many stages for shared memory");

    static void run(const Args& args, Shared& shared) {
        const bool threads_copy = !args.has_a_map || !args.has_b_map;
        if (thread_index() == 0) {
            shared.ring.initialise(threads_copy ? 1 + warpgroup_size : 1, math_threads);
            PhaseBarrier::publish();
        }
        barrier();
        wait_for_earlier_kernels();
        release_later_kernels();

        // A multiprocessor with two warpgroups of consumers gives them all the registers that the producers can spare.
        constexpr bool moves_registers = math_threads * Config::blocks_per_unit == 2 * warpgroup_size;
        constexpr bool is_alone = Config::blocks_per_unit == 1;
        if (warpgroup_index() == 0) {
            if constexpr (moves_registers) give_up_registers<is_alone ? 56 : 48>();
            if (threads_copy || thread_index() == 0) produce(args, shared, threads_copy);
        } else {
            if constexpr (moves_registers) take_registers<is_alone ? 224 : 208>();
            consume(args, shared);
        }
    }

private:
    // For each 16 by 16 block of a warp's tile and each half of its columns, the sums of one instruction; with complex
    // elements, of one for each half of its rows.
    static constexpr int row_parts = is_complex_v<Input> ? 2 : 1;
    using WideSums = f64[blocks_n][blocks_m][2][row_parts][2][2];

    // The k that is unrolled: more would run out of registers.
    static constexpr int run_k = max(TileA::per_line, 16);
    using Signs = decltype(Args::signs);

    static void produce(const Args& args, Shared& shared, bool threads_copy) {
        const Gemm& gemm = args.gemm;
        const bool a_k_major = !gemm.a.is_column_major(), b_k_major = gemm.b.is_column_major();
        const u32 mapped_bytes =
            (args.has_a_map ? TileA::size(a_k_major) : 0) + (args.has_b_map ? TileB::size(b_k_major) : 0);
        Ring<stages> ring(shared.ring);
        for_each_work<Compute, tile_m, tile_n>(gemm, args.schedule, [&](const GemmWork& work) {
            const i64 k_end = work.k_begin + work.depth;
            ANYBLAS_NO_UNROLL
            for (i64 k = work.k_begin; k < k_end; k += tile_k, ring.advance()) {
                Stage& stage = shared.stage[ring.stage()];
                const auto load = [&](auto& tile, const TensorMap& map, const Matrix& operand, bool k_major,
                                      int outer) {
                    const int entry = operand.data.stride != 0 ? work.entry : 0;
                    k_major ? tile.template load<true>(map, outer, k, entry, ring.full())
                            : tile.template load<false>(map, outer, k, entry, ring.full());
                };
                ring.wait_until_empty();
                if (thread_index() == 0) {
                    ring.full().arrive_expecting(mapped_bytes);
                    if (args.has_a_map) load(stage.a, args.a, gemm.a, a_k_major, work.row);
                    if (args.has_b_map) load(stage.b, args.b, gemm.b, b_k_major, work.col);
                }
                if (!threads_copy) continue;
                if (!args.has_a_map) stage.a.copy(GemmOperand<Input>::a(gemm, work.entry), work.row, k, k_end);
                if (!args.has_b_map) stage.b.copy(GemmOperand<Input>::b(gemm, work.entry), work.col, k, k_end);
                ring.full().arrive_after_copies();
            }
        });
        finish_async_copies();
    }

    static void consume(const Args& args, Shared& shared) {
        const Gemm& gemm = args.gemm;
        const WarpTeam<math_threads> team{1, warpgroup_size};
        const u32 warp = static_cast<u32>(team.rank()) / wave_size;
        const TilePlace corner{static_cast<int>(warp % (tile_m / warp_m) * warp_m),
                               static_cast<int>(warp / (tile_m / warp_m) * warp_n)};
        Ring<stages> ring(shared.ring);

        for_each_work<Compute, tile_m, tile_n>(gemm, args.schedule, [&](const GemmWork& work) {
            prefetch_c<typename Config::Output, Compute, tile_m, tile_n, math_threads>(gemm, work, work.row,
                                                                                       team.rank());
            WideSums wide = {};
            with_majorness<Config::layout>(gemm, [&]<bool AKMajor, bool BKMajor>() {
                ANYBLAS_NO_UNROLL
                for (i64 left = work.depth; left > 0; left -= tile_k, ring.advance()) {
                    ring.wait_until_full();
                    ANYBLAS_NO_UNROLL
                    for (u32 run = 0; run < tile_k / run_k; ++run) {
                        multiply<AKMajor, BKMajor>(args.signs, shared.stage[ring.stage()], corner, run * run_k, wide);
                    }
                    // An arrival alone does not wait for the loads before it, which the copy engine could then
                    // overtake.
                    order_with_copy_engine();
                    ring.empty().arrive();
                }
            });

            // Ordered by block column, then its half, column, block row and row.
            Compute sums[blocks_n * blocks_m * 8];
            ANYBLAS_UNROLL
            for (int i = 0; i < blocks_n * blocks_m * 8; ++i) {
                const int half = i % 2, m = i / 2 % blocks_m, column = i / (2 * blocks_m);
                const auto& parts = wide[column / 4][m][column / 2 % 2];
                if constexpr (is_complex_v<Input>) {
                    sums[i] = convert<Compute>(c64{parts[half][0][column % 2], parts[half][1][column % 2]});
                } else {
                    sums[i] = parts[0][half][column % 2];
                }
            }
            if (sum_shares<math_threads>(args.schedule, work, sums, shared.flag, team)) write(gemm, work, corner, sums);
        });
    }

    template <bool AKMajor, bool BKMajor>
    static void multiply(const Signs& signs, const Stage& stage, TilePlace corner, u32 first_k, WideSums& sums) {
        ANYBLAS_UNROLL
        for (u32 step = 0; step < run_k; step += 8) {
            const u32 k = first_k + step;
            typename TileB::Fragment b[blocks_n];
            ANYBLAS_UNROLL
            for (int n = 0; n < blocks_n; ++n)
                b[n] = in_place<BKMajor>(stage.b.template fragment<BKMajor>(corner.col + 16 * n, k), signs);
            ANYBLAS_UNROLL
            for (int m = 0; m < blocks_m; ++m) {
                const auto a = in_place<!AKMajor>(stage.a.template fragment<AKMajor>(corner.row + 16 * m, k), signs);
                ANYBLAS_UNROLL
                for (int i = 0; i < row_parts * row_parts * 2 * blocks_n; ++i) {
                    const int half = i % 2, n = i / 2 % blocks_n, part = i / (2 * blocks_n);
                    accumulate(signs, sums[n][m][half][part % row_parts], a.at, b[n].at[half], part % 2, part / 2);
                }
            }
        }
    }

    // A complex product is a real one in which B's two parts are two values of k, and the result's two parts are two
    // rows: (re, im) += (a.re, a.im) b.re + (-a.im, a.re) b.im. So one instruction takes a quarter of A's fragment.
    static void accumulate(const Signs& signs, f64 (&sums)[2][2], const Input (&a)[2][2], const Input (&b)[2],
                           int row_half, int k_half) {
        if constexpr (is_complex_v<Input>) {
            const c64 x = convert<c64>(a[row_half][k_half]), y = convert<c64>(b[k_half]);
            dmma(sums, {{flip(x.re, signs[0]), flip(x.im, signs[2])}, {flip(x.im, signs[1]), flip(x.re, signs[3])}},
                 {y.re, y.im});
        } else {
            dmma(sums, {{a[0][0], a[0][1]}, {a[1][0], a[1][1]}}, {b[0], b[1]});
        }
    }

    // Besides setting the sign on the integer units, this makes a copy that ptxas cannot see through. Left to itself,
    // it moves a value that was loaded into the wrong register once for every instruction that uses it.
    static f64 flip(f64 value, u64 sign) { return __builtin_bit_cast(f64, __builtin_bit_cast(u64, value) ^ sign); }

    template <bool IsInPlace, class Fragment>
    static Fragment in_place(Fragment fragment, const Signs& signs) {
        if constexpr (is_same<Input, f64> && !IsInPlace) {
            ANYBLAS_UNROLL
            for (int i = 0; i < 4; ++i) fragment.at[i / 2][i % 2] = flip(fragment.at[i / 2][i % 2], signs[0]);
        }
        return fragment;
    }

    static void write(const Gemm& gemm, const GemmWork& work, TilePlace corner,
                      Compute (&sums)[blocks_n * blocks_m * 8]) {
        const GemmOutput<typename Config::Output, Compute> output(gemm, work.entry, work.row, work.col, tile_m, tile_n);
        const int lane = computed_here(lane_index()), g = lane / 4, t = lane % 4;
        constexpr int rows = TileA::pairs ? 2 : 1;
        output.template write_in_steps<rows, 2 * blocks_n>(sums, [&](int step, int run) {
            const int i = run * rows, m = i / 2 % blocks_m, column = i / (2 * blocks_m);
            return TilePlace{corner.row + 16 * m + TileA::outer_index(i % 2, g),
                             corner.col + step / 2 * 16 + TileB::outer_index(step % 2, 2 * t + column)};
        });
    }
};

}  // namespace anyblas::gpu
