// Single-precision GEMM on Hopper's 16-bit tensor cores, from operands that nvidia/split.hpp has cut into three bf16
// pieces. The six largest products of pieces reach below the last bit of FP32. The tensor cores truncate as they add,
// so they sum only 64 values of k at a time, smallest products first, and the FP32 units add those sums. Two
// warpgroups take turns, so that one adds while the other multiplies.
#pragma once

#include "nvidia/gemm_wgmma_feed.hpp"

namespace anyblas::gpu {

template <class Config>
struct GemmSplit {
    using Args = TensorGemmArgs;
    using T = typename Config::Compute;
    static constexpr bool waits_itself = true;
    static constexpr int parts = is_complex_v<T> ? 2 : 1, lines = 128, tile_m = 128, tile_n = lines / parts;
    static constexpr int consumers = 2, warps = warpgroup_size / wave_size;
    using Feed = WgmmaFeed<bf16, T, T, tile_m, 1, 224 * 1024, parts>;

    struct Shared {
        alignas(swizzle_bytes) typename Feed::Shared feed;
        PhaseBarrier turn[consumers];
        u32 flag[consumers];
    };

    static_assert(Config::blocks_per_unit == 1, "a block takes all of a unit's registers");

    static void run(const Args& args, Shared& shared) {
        const Feed feed(args, shared.feed);
        if (thread_index() == 0)
            for (PhaseBarrier& turn : shared.turn) turn.initialise(warps);
        feed.template open<consumers * warps>(consumers * warps);
        const int warpgroup = warpgroup_index();
        if (warpgroup == 0) {
            give_up_registers<40>();
            feed.produce();
        } else {
            take_registers<232>();
            consume(args, feed, shared, warpgroup - 1);
        }
    }

private:
    enum Piece { low, middle, high, pieces };
    static constexpr int count = lines / 2;

    static void consume(const Args& args, const Feed& feed, Shared& shared, int consumer) {
        const Gemm& gemm = args.gemm;
        const WarpTeam<warpgroup_size> team{1 + consumer, (1 + consumer) * warpgroup_size};
        auto ring = feed.ring();
        u32 parity = consumer == 0;  // the first consumer's first turn is the phase that counts as ended

        feed.for_each_job([&](const WgmmaJob<T>& job, u32 steps) {
            const GemmWork& work = job.work;
            const i64 row = work.row + consumer * 64;
            f32 totals[count] = {}, chunk[count] = {};
            ANYBLAS_NO_UNROLL
            for (u32 left = steps; left > 0; left -= pieces, parity ^= 1) {
                u32 stages[pieces];
                ANYBLAS_UNROLL
                for (u32& stage : stages) {
                    ring.wait_until_full();
                    stage = ring.stage();
                    ring.advance();
                }
                shared.turn[consumer].wait(parity);
                multiply(feed, stages, consumer, shared.turn[1 - consumer], chunk);
                ANYBLAS_UNROLL
                for (int i = 0; i < count; ++i) totals[i] += chunk[i];
            }

            T sums[count / parts];
            __builtin_memcpy(sums, totals, sizeof totals);
            const TilePart part{static_cast<int>(rank_in_cluster()) * consumers + consumer,
                                args.shape.cluster() * consumers};
            if (!sum_shares<warpgroup_size>(args.schedule, work, sums, shared.flag[consumer], team, part)) return;
            const u32 thread = computed_here(team.rank());
            constexpr int halves = 2;
            GemmOutput<T, T>(gemm, work.entry, row, work.col, 64, tile_n)
                .template write_in_steps<1, halves>(sums, [&](int step, int run) {
                    const TilePlace at = wgmma_place(thread, step * count / halves + run * parts);
                    return TilePlace{at.row, at.col / parts};
                });
        });
    }

    static void multiply(const Feed& feed, const u32 (&stages)[pieces], int consumer, PhaseBarrier& others_turn,
                         f32 (&sums)[count]) {
        const auto add = [&]<bool IsFirst = false>(Piece of_a, Piece of_b) {
            const u64 a = matrix_descriptor(
                feed.address_of(stages[of_a], Feed::slice_bytes(tile_n, true)) + consumer * Feed::box_bytes, 0);
            const u64 b = matrix_descriptor(
                feed.address_of(stages[of_b], Feed::slice_bytes(tile_n, true)) + tile_m * line_bytes, 0);
            wgmma<bf16, lines, true, true, 4, !IsFirst>(sums, a, b);
        };
        pin(sums);
        open_wgmma_group();
        add.template operator()<true>(high, low);
        add(low, high);
        add(middle, middle);
        add(high, middle);
        add(middle, high);
        add(high, high);
        close_wgmma_group();
        if (lane_index() == 0) others_turn.arrive();
        wait_for_wgmma_groups<0>();
        pin(sums);
        ANYBLAS_UNROLL
        for (const u32 stage : stages) feed.release(stage);
    }
};

}  // namespace anyblas::gpu
