// Real and complex GEMM on Hopper's FP64 tensor cores. They match the FP32 units' peak and come closer to it, so
// single precision runs here too: widened as it is read, and rounded at the end. A warpgroup of producers fills a
// ring of stages, through the copy engine where an operand's alignment allows.
#pragma once

#include "nvidia/gemm_dmma_staging.hpp"
#include "nvidia/gemm_dmma_tile.hpp"

namespace anyblas::gpu {

template <class Config>
struct GemmDmma {
    using Args = TensorGemmArgs;
    using Input = typename Config::Input;
    using Output = typename Config::Output;
    using Compute = typename Config::Compute;
    static constexpr bool waits_itself = true;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;
    static constexpr int warp_m = Config::warp_m, warp_n = Config::warp_n, stages = Config::stages;
    static constexpr int math_threads = Config::threads - warpgroup_size;
    static constexpr int blocks_m = warp_m / 16, blocks_n = warp_n / 16;
    static_assert(warp_m % 16 == 0 && warp_n % 16 == 0 && tile_m % warp_m == 0 && tile_n % warp_n == 0,
                  "warp_m and warp_n must be multiples of 16 that divide the tile");
    static_assert(tile_m * tile_n == warp_m * warp_n * (math_threads / wave_size) && math_threads % wave_size == 0,
                  "threads must be 128, and 32 for each warp's tile");

    using TileA = DmmaTile<Input, tile_m, tile_k, true>;
    using TileB = DmmaTile<Input, tile_n, tile_k, false>;
    struct Stage {
        TileA a;
        TileB b;
    };
    static constexpr bool has_staging = Config::staged != 0;
    static_assert(!has_staging || is_same<Input, f64>, "only doubles are staged");
    using Staging = DmmaStaging<Output, tile_m, tile_n>;
    struct NoStaging {};
    struct Shared {
        Stage stage[stages];
        __type_pack_element<has_staging, NoStaging, Staging> staging;
        RingBarriers<stages> ring;
        u32 flag;
    };
    static_assert(sizeof(Shared) <= 227 * 1024, "too many stages for shared memory");

    static void run(const Args& args, Shared& shared) {
        const bool threads_copy =
            !args.has_a_map || !args.has_b_map || args.gemm.a.data.indirect || args.gemm.b.data.indirect;
        if (thread_index() == wave_size && args.has_a_map) prefetch_map(args.a.whole);
        if (thread_index() == wave_size && args.has_b_map) prefetch_map(args.b.whole);
        const bool stages_d = has_staging && args.has_d_map && !threads_copy && !args.gemm.d.data.indirect;
        if constexpr (has_staging) {
            if (thread_index() == Config::threads - 1) shared.staging.initialise(math_threads);
        }
        shared.ring.template initialise<Config::threads / wave_size>(threads_copy ? 2 + warpgroup_size : 2,
                                                                     math_threads / wave_size);
        barrier();

        // A multiprocessor with two warpgroups of consumers gives them all the registers that the producers can spare.
        constexpr bool moves_registers = math_threads * Config::blocks_per_unit == 2 * warpgroup_size;
        constexpr bool is_alone = Config::blocks_per_unit == 1;
        if (warpgroup_index() == 0) {
            if constexpr (moves_registers) give_up_registers<is_alone ? 56 : 48>();
            const int warp = warp_index();
            if (threads_copy || warp < 2) {
                produce(args, shared, warp, threads_copy);
            } else if (stages_d && warp == 2 && is_elected()) {
                serve_staging(args, shared);
            }
        } else {
            if constexpr (moves_registers) take_registers<is_alone ? 224 : 208>();
            consume(args, shared, stages_d);
        }
    }

private:
    // For each 16 by 16 block of a warp's tile and each half of its columns, the sums of one instruction; with complex
    // elements, of one for each half of its rows.
    static constexpr int row_parts = is_complex_v<Input> ? 2 : 1;
    using WideSums = f64[blocks_n][blocks_m][2][row_parts][2][2];

    static constexpr int sum_count = blocks_n * blocks_m * 8;

    // The k that is unrolled: more would run out of registers.
    static constexpr int run_k = max(TileA::per_line, 16);
    using Signs = Args::Signs;

    // The first warp asks the copy engine for A, and the second for B. All four copy what it cannot take.
    static void produce(const Args& args, Shared& shared, int warp, bool threads_copy) {
        const Gemm& gemm = args.gemm;
        Ring<stages> ring(shared.ring);
        for_each_work<Compute, tile_m, tile_n>(
            gemm, args.schedule,
            [&](const GemmWork& work) {
                if (work.depth == 0) return;
                const int row = work.row, col = work.col, k_end = work.k_begin + work.depth;
                const int rows = min<int>(gemm.m() - row, tile_m), cols = min<int>(gemm.n() - col, tile_n);
                const MapEntry a = MapEntry::of<Input>(gemm.a.data, work.entry),
                               b = MapEntry::of<Input>(gemm.b.data, work.entry);
                const bool maps_a = args.has_a_map && a.is_reachable, maps_b = args.has_b_map && b.is_reachable;
                const auto for_each_step = [&](auto copy) {
                    ANYBLAS_NO_UNROLL
                    for (int k = work.k_begin; k < k_end; k += tile_k, ring.advance()) {
                        Stage& stage = shared.stage[ring.stage()];
                        ring.wait_until_empty();
                        if (warp < 2 && is_elected()) {
                            if (warp == 0 && maps_a) {
                                stage.a.load(args.a, !gemm.a.is_column_major(), a, row, rows, k, ring.full());
                            } else if (warp == 1 && maps_b) {
                                stage.b.load(args.b, gemm.b.is_column_major(), b, col, cols, k, ring.full());
                            } else {
                                ring.full().arrive();
                            }
                        }
                        copy(stage, k);
                        if (threads_copy) ring.full().arrive_after_copies();
                    }
                };
                if (maps_a && maps_b) return for_each_step([](Stage&, int) {});
                const auto a_operand = GemmOperand<Input>::a(gemm, work.entry),
                           b_operand = GemmOperand<Input>::b(gemm, work.entry);
                for_each_step([&](Stage& stage, int k) {
                    if (!maps_a) stage.a.copy(a_operand, row, rows, k, k_end);
                    if (!maps_b) stage.b.copy(b_operand, col, cols, k, k_end);
                });
            },
            [&](const GemmWork& first) {
                if (!first.is_needed || first.depth == 0 || warp >= 2 || !is_elected()) return;
                if (warp == 0 && args.has_a_map) prefetch<TileA>(args, args.a, gemm.a, first, first.row, tile_m);
                if (warp == 1 && args.has_b_map)
                    prefetch<TileB>(args, args.b, gemm.b.transposed(), first, first.col, tile_n);
            });
        finish_async_copies();
    }

    // The first step. `matrix` is outer by k.
    template <class Tile>
    static void prefetch(const Args& args, const OperandMaps& maps, const Matrix& matrix, const GemmWork& work,
                         int outer, int extent) {
        // Only memory could tell where an entry of a pointer array lies, or whether alpha is 0.
        if (matrix.data.indirect || args.gemm.alpha.address != nullptr) return;
        Tile::for_each_box(maps, !matrix.is_column_major(), MapEntry::of<Input>(matrix.data, work.entry), outer,
                           min<int>(matrix.rows - outer, extent), work.k_begin,
                           [](u32, const TensorMap& map, BoxPlace at) { prefetch_box(map, at); });
    }

    static void serve_staging(const Args& args, Shared& shared) {
        if constexpr (has_staging) {
            u32 served = 0;
            for_each_work<Compute, tile_m, tile_n>(args.gemm, args.schedule, [&](const GemmWork& work) {
                if (Staging::takes(args.gemm, work)) shared.staging.serve(args, work, served++ % 2);
            });
        }
    }

    static void consume(const Args& args, Shared& shared, bool stages_d) {
        const Gemm& gemm = args.gemm;
        const WarpTeam<math_threads> team{1, warpgroup_size};
        Ring<stages> ring(shared.ring);
        u32 staged = 0;

        for_each_work<Compute, tile_m, tile_n>(gemm, args.schedule, [&](const GemmWork& work) {
            const bool is_staged = stages_d && Staging::takes(gemm, work);
            if (!is_staged && work.share == 0 && !(gemm.beta.get<Compute>(work.entry) == Compute{}))
                prefetch_c<Output, tile_m, math_threads>(gemm, work.entry, work.row, work.col, tile_n, team.rank());
            WideSums wide = {};
            with_majorness<Config::layout>(gemm, [&]<bool AKMajor, bool BKMajor>() {
                const u32 thread = computed_here(team.rank());
                // A warp beyond the edge of D leaves the tensor cores, and the power, to the others.
                const TilePlace corner = corner_of(shuffle(thread, 0));
                const u32 runs =
                    work.row + corner.row < gemm.m() && work.col + corner.col < gemm.n() ? tile_k / run_k : 0;
                ANYBLAS_NO_UNROLL
                for (u32 left = (static_cast<u32>(work.depth) + tile_k - 1) / tile_k; left > 0;
                     --left, ring.advance()) {
                    ring.wait_until_full();
                    ANYBLAS_NO_UNROLL
                    for (u32 run = 0; run < runs; ++run) {
                        multiply<AKMajor, BKMajor>(args.signs, shared.stage[ring.stage()], thread, run * run_k, wide);
                    }
                    // An arrival alone does not wait for the loads before it, which the copy engine could then
                    // overtake.
                    order_with_copy_engine();
                    warp_barrier();
                    if (thread % wave_size == 0) ring.empty().arrive();
                }
            });

            // Ordered by block column, then its half, column, block row and row.
            Compute sums[sum_count];
            ANYBLAS_UNROLL
            for (int i = 0; i < sum_count; ++i) {
                const int half = i % 2, m = i / 2 % blocks_m, column = i / (2 * blocks_m);
                const auto& parts = wide[column / 4][m][column / 2 % 2];
                if constexpr (is_complex_v<Input>) {
                    sums[i] = convert<Compute>(
                        c64{parts[half][0][column % 2], flip(parts[half][1][column % 2], args.signs.sum_im)});
                } else {
                    sums[i] = parts[0][half][column % 2];
                }
            }
            if constexpr (has_staging) {
                const u32 thread = computed_here(team.rank());
                if (is_staged)
                    return shared.staging.write(gemm, work, staged++ % 2, sums,
                                                [&](int sum) { return place_of(thread, sum); });
            }
            const auto output = [&] {
                return GemmOutput<Output, Compute>(gemm, work.entry, work.row, work.col, tile_m, tile_n);
            };
            if (is_gathered<sizeof sums * math_threads>(args.schedule, work)) {
                gather_shares<math_threads>(args.schedule, work, sums, shared.flag, team, {}, sum_count, output,
                                            place_of);
            } else if (sum_shares<math_threads>(args.schedule, work, sums, shared.flag, team)) {
                write(output(), computed_here(team.rank()), sums);
            }
        });
    }

    template <bool AKMajor, bool BKMajor>
    static void multiply(const Signs& signs, const Stage& stage, u32 thread, u32 first_k, WideSums& sums) {
        const TilePlace corner = corner_of(thread);
        constexpr bool crossed = TileA::is_double && AKMajor;
        ANYBLAS_UNROLL
        for (u32 step = 0; step < run_k; step += 8) {
            const u32 k = first_k + step;
            typename TileB::Fragment b[blocks_n];
            ANYBLAS_UNROLL
            for (int n = 0; n < blocks_n; ++n)
                b[n] = stage.b.template fragment<BKMajor, crossed>(corner.col + 16 * n, k, thread % wave_size);
            ANYBLAS_UNROLL
            for (int m = 0; m < blocks_m; ++m) {
                const auto a = stage.a.template fragment<AKMajor, crossed>(corner.row + 16 * m, k, thread % wave_size);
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
    // As conj(a) b is conj(a conj(b)), the factors of b.re never change sign and stay where they were loaded.
    static void accumulate(const Signs& signs, f64 (&sums)[2][2], const Input (&a)[2][2], const Input (&b)[2],
                           int row_half, int k_half) {
        if constexpr (is_complex_v<Input>) {
            const c64 x = convert<c64>(a[row_half][k_half]), y = convert<c64>(b[k_half]);
            dmma(sums, {{x.re, flip(x.im, signs.im_im)}, {x.im, flip(x.re, signs.re_im)}}, {y.re, y.im});
        } else {
            dmma(sums, {{a[0][0], a[0][1]}, {a[1][0], a[1][1]}}, {b[0], b[1]});
        }
    }

    // Besides setting the sign on the integer units, this makes a copy that ptxas cannot see through. Left to itself,
    // it moves a value that was loaded into the wrong register once for every instruction that uses it.
    static f64 flip(f64 value, u64 sign) { return __builtin_bit_cast(f64, __builtin_bit_cast(u64, value) ^ sign); }

    static TilePlace corner_of(u32 thread) {
        const u32 warp = thread / wave_size;
        return {static_cast<int>(warp % (tile_m / warp_m) * warp_m),
                static_cast<int>(warp / (tile_m / warp_m) * warp_n)};
    }

    static TilePlace place_of(u32 thread, u32 sum) {
        const TilePlace corner = corner_of(thread);
        const int g = thread % wave_size / 4, t = thread % 4;
        const int half = sum % 2, m = sum / 2 % blocks_m, column = sum / (2 * blocks_m);
        return {corner.row + 16 * m + TileA::outer_index(half, g),
                corner.col + column / 4 * 16 + TileB::outer_index(column / 2 % 2, 2 * t + column % 2)};
    }

    static void write(const GemmOutput<Output, Compute>& output, u32 thread, Compute (&sums)[sum_count]) {
        if (TileA::pairs && output.template can_write_runs<2>()) {
            // As many loads of C at once as there are registers for: each round waits for the cache.
            constexpr int together = sum_count / ceil_div(sum_count * sizeof(Compute), 256);
            ANYBLAS_UNROLL
            for (int first = 0; first < sum_count; first += together) {
                output.template write_runs<TileA::pairs ? 2 : 1, together / 2>(
                    [&](int run) { return place_of(thread, first + 2 * run); },
                    [&](int run, int i) { return sums[first + 2 * run + i]; });
            }
            return;
        }
        constexpr int steps = 2 * blocks_n;
        output.template write_in_steps<1, steps>(
            sums, [&](int step, int run) { return place_of(thread, step * (sum_count / steps) + run); });
    }
};

}  // namespace anyblas::gpu
