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
        const bool may_copy = always_copies(args) || args.gemm.a.data.indirect || args.gemm.b.data.indirect;
        if (thread_index() == wave_size && args.has_a_map) prefetch_map(args.a.whole);
        if (thread_index() == wave_size && args.has_b_map) prefetch_map(args.b.whole);
        const bool stages_d = has_staging && args.has_d_map && !always_copies(args);
        if constexpr (has_staging) {
            if (thread_index() == Config::threads - 1) shared.staging.initialise(math_threads);
        }
        shared.ring.template initialise<Config::threads / wave_size>(always_copies(args) ? 2 + warpgroup_size : 2,
                                                                     math_threads / wave_size);
        barrier();

        // Where a multiprocessor has two to four warpgroups of consumers, they get all the registers that the producers
        // can spare.
        constexpr int groups = math_threads % warpgroup_size == 0 ? math_threads / warpgroup_size : 0;
        constexpr bool is_alone = Config::blocks_per_unit == 1;
        constexpr bool moves_registers = is_alone ? groups >= 2 : groups * Config::blocks_per_unit == 2;
        constexpr int kept = !is_alone ? 48 : groups < 4 ? 56 : 32;
        constexpr int taken = !is_alone ? 208 : groups == 2 ? 224 : groups == 3 ? 152 : 112;
        if (warpgroup_index() == 0) {
            if constexpr (moves_registers) give_up_registers<kept>();
            const int warp = warp_index();
            if (may_copy || warp < (stages_d ? 3 : 2)) produce(args, shared, warp, stages_d);
        } else {
            if constexpr (moves_registers) take_registers<taken>();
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

    static bool always_copies(const Args& args) { return !args.has_a_map || !args.has_b_map; }

    // The first warp asks the copy engine for A, the second for B, and the third for C and D. All four copy what it
    // cannot take.
    static void produce(const Args& args, Shared& shared, int warp, bool stages_d) {
        const Gemm& gemm = args.gemm;
        Ring<stages> ring(shared.ring);
        u32 served = 0;
        for_each_work<Compute, tile_m, tile_n>(
            gemm, args.schedule,
            [&](const GemmWork& work) {
                if (work.depth > 0) feed(args, shared, ring, warp, work);
                if constexpr (has_staging) {
                    if (!stages_d || warp != 2 || !Staging::takes(gemm, work)) return;
                    if (is_elected()) shared.staging.serve(args, work, served % 2);
                    ++served;
                    warp_barrier();
                }
            },
            [&](const GemmWork& first) {
                if (!first.is_needed || first.depth == 0 || warp >= 2 || !is_elected()) return;
                if (warp == 0 && args.has_a_map) prefetch<TileA>(args, args.a, gemm.a, first, first.row, tile_m);
                if (warp == 1 && args.has_b_map)
                    prefetch<TileB>(args, args.b, gemm.b.transposed(), first, first.col, tile_n);
            });
        finish_async_copies();
    }

    static void feed(const Args& args, Shared& shared, Ring<stages>& ring, int warp, const GemmWork& work) {
        const Gemm& gemm = args.gemm;
        const int row = work.row, col = work.col, k_end = work.k_begin + work.depth;
        const int rows = min<int>(gemm.m() - row, tile_m), cols = min<int>(gemm.n() - col, tile_n);
        const MapEntry a = MapEntry::of<Input>(gemm.a.data, work.entry),
                       b = MapEntry::of<Input>(gemm.b.data, work.entry);
        const bool maps_a = args.has_a_map && a.is_reachable, maps_b = args.has_b_map && b.is_reachable;
        const auto for_each_step = [&](auto copy) {
            ANYBLAS_NO_UNROLL
            for (u32 step = 0, steps = steps_of(gemm, work); step < steps; ++step, ring.advance()) {
                const bool is_mirrored = step & gemm.adds_mirror;
                const int k = work.k_begin + (step >> gemm.adds_mirror) * tile_k;
                Stage& stage = shared.stage[ring.stage()];
                ring.wait_until_empty();
                copy(stage, k);
                if (warp >= 2 || !is_elected()) continue;
                if (warp == 0 && maps_a) {
                    stage.a.load(is_mirrored ? args.mirrored_a : args.a, !gemm.a.is_column_major(), is_mirrored ? b : a,
                                 row, rows, k, ring.full());
                } else if (warp == 1 && maps_b) {
                    stage.b.load(is_mirrored ? args.mirrored_b : args.b, gemm.b.is_column_major(), is_mirrored ? a : b,
                                 col, cols, k, ring.full());
                } else {
                    ring.full().arrive();
                }
            }
        };
        if (maps_a && maps_b) return warp < 2 ? for_each_step([](Stage&, int) {}) : ring.skip(steps_of(gemm, work));

        const auto a_operand = GemmOperand<Input>::a(gemm, work.entry),
                   b_operand = GemmOperand<Input>::b(gemm, work.entry);
        const WarpTeam<warpgroup_size> producers{2, 0};
        // A warp that has skipped steps could be laps ahead, and take an old phase for its own.
        producers.sync();
        for_each_step([&](Stage& stage, int k) {
            if (!maps_a) stage.a.copy(a_operand, row, rows, k, k_end);
            if (!maps_b) stage.b.copy(b_operand, col, cols, k, k_end);
            if (always_copies(args)) return ring.full().arrive_after_copies();
            // A misaligned entry of a pointer array: the barrier does not count on these threads.
            ring.full().hold_for_copies();
            producers.sync();
        });
    }

    // A mirrored product follows each step with one whose operands have changed places.
    static u32 steps_of(const Gemm& gemm, const GemmWork& work) {
        return (static_cast<u32>(work.depth) + tile_k - 1) / tile_k << gemm.adds_mirror;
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
                for (u32 left = steps_of(gemm, work); left > 0; --left, ring.advance()) {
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
