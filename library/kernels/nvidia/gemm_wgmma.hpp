// 16-bit, int8 and TF32 GEMM on Hopper. Up to three warpgroups multiply straight from the ring of stages. They share
// each tile's rows, or two play ping-pong: they take whole tiles in turn, so that one's epilogue hides behind the
// other's main loop. The plan chooses a tile's width, from least_n to tile_n, so that the tiles fill whole waves.
#pragma once

#include "nvidia/gemm_cluster_sum.hpp"
#include "nvidia/gemm_wgmma_output.hpp"
#include "nvidia/packed_store.hpp"

namespace anyblas::gpu {

template <class Config>
struct GemmWgmma {
    using Args = TensorGemmArgs;
    using Input = typename Config::Input;
    using Output = typename Config::Output;
    using Compute = typename Config::Compute;
    static constexpr bool waits_itself = true;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n;
    static constexpr bool ping_pong = Config::ping_pong != 0, threads_copy = Config::threads_copy != 0;
    static constexpr bool sums_in_cluster = !ping_pong && !threads_copy, takes_head_start = threads_copy;

    static constexpr int consumers = Config::threads / warpgroup_size - 1;
    static constexpr int teams = ping_pong ? 1 : consumers;  // that share a tile
    static constexpr int slabs = tile_m / teams / 64;        // of 64 rows, in each team
    static constexpr int slices = Config::tile_k * sizeof(Input) / line_bytes;
    using Feed = WgmmaFeed<Input, Output, Compute, tile_m, slices, Config::ring_kib * 1024>;
    using Writer = WgmmaOutput<Output, Compute, slabs, tile_n, Config::staging_kib * 1024>;
    static_assert(Config::threads % warpgroup_size == 0 && slabs * teams * 64 == tile_m &&
                  Feed::tile_k == Config::tile_k);
    static_assert(Config::least_n <= tile_n && Config::least_n % WgmmaShape::width_step == 0 &&
                      tile_n % WgmmaShape::width_step == 0,
                  "least_n and tile_n must be multiples of 16, and in that order");
    // Warps would wait for ever for registers that the block does not have.
    static_assert(consumers == 1 || Config::blocks_per_unit == 1, "over 256 threads, blocks_per_unit must be 1");
    static_assert(!ping_pong || consumers == 2, "ping-pong takes 384 threads");
    static_assert(2 * slices * Feed::slice_bytes(tile_n, false) <= Config::ring_kib * 1024,
                  "the ring must hold two stages");

    struct Shared {
        alignas(swizzle_bytes) u8 staging[consumers][Config::staging_kib * 1024];
        alignas(swizzle_bytes) typename Feed::Shared feed;
        PhaseBarrier turn[consumers];
        ClusterSum<teams> cluster_sum;
        u32 flag[consumers];
    };
    static_assert(sizeof(Shared) <= 227 * 1024, "too much shared memory");

    static void run(const Args& args, Shared& shared) {
        constexpr int warps = warpgroup_size / wave_size;
        const Feed feed(args, shared.feed);
        if (ping_pong && thread_index() == Config::threads - 1)
            for (PhaseBarrier& turn : shared.turn) turn.initialise(warps);
        if (sums_in_cluster && args.shape.blocks_k > 1 && thread_index() == 3 * wave_size + 1)
            shared.cluster_sum.initialise(args.shape);
        feed.template open<warps * consumers, threads_copy>(warps * teams);

        const int warpgroup = warpgroup_index();
        if (warpgroup == 0) {
            if constexpr (consumers > 1) give_up_registers<consumers == 2 ? 40 : 32>();
            if constexpr (threads_copy) {
                feed.produce_by_threads();
            } else {
                feed.produce();
            }
        } else {
            if constexpr (consumers > 1) take_registers<consumers == 2 ? 232 : 160>();
            consume(args, feed, shared, warpgroup - 1);
        }
    }

private:
    using Sums = typename Writer::Sums;
    using Position = Ring<WgmmaShape::most_stages>;

    static void consume(const Args& args, const Feed& feed, Shared& shared, int consumer) {
        const Gemm& gemm = args.gemm;
        const int width = args.shape.width, first_slab = ping_pong ? 0 : consumer * slabs;
        const WarpTeam<warpgroup_size> team{1 + consumer, (1 + consumer) * warpgroup_size};
        Writer writer(shared.staging[consumer], team);
        PackedStore<Output, slabs, teams, Config::staging_kib * 1024> packed(
            shared.staging[teams > 1 ? 0 : consumer],
            {teams > 1 ? 1 + consumers : team.barrier_id, teams > 1 ? warpgroup_size : team.first_thread});
        Position ring = feed.ring();
        u32 played = 0;

        feed.for_each_job([&](const WgmmaJob<Compute>& job, u32 steps) {
            const GemmWork& work = job.work;
            const u32 round = played++;
            const u32 c_steps = threads_copy ? 0 : shuffle(job.c_steps, 0);
            if (ping_pong && round % 2 != static_cast<u32>(consumer)) return ring.skip(steps + c_steps);
            const int first_row = first_slab * 64;

            // The first consumer's first turn is the phase that counts as ended.
            if constexpr (ping_pong) shared.turn[consumer].wait((round / 2 + consumer + 1) % 2);
            Sums sums;
            with_width<tile_n>(width, [&]<int Width>() {
                // Each width has registers of its own: ptxas would stall every instruction to shuffle shared ones.
                Compute own[slabs * Width / 2] = {};
                pin(own);
                with_majorness<Config::layout>(gemm, [&]<bool AKMajor, bool BKMajor>() {
                    if constexpr (BKMajor || Width % (WgmmaShape::box_cols / 2) == 0)
                        multiply<Width, AKMajor, BKMajor>(feed, ring, steps, c_steps, first_slab,
                                                          shared.turn[consumers - 1 - consumer], own);
                });
                pin(own);
                ANYBLAS_UNROLL
                for (int i = 0; i < slabs * Width / 2; ++i) sums[i] = own[i];
            });
            if (steps > 0) feed.release(ring.previous_stage());
            if (c_steps > 0) add_c(feed, ring, job, width, first_row, computed_here(team.rank()), sums);

            if constexpr (sizeof(Output) == 2) {
                if (args.packs_d)
                    return packed.store(gemm.d.data.entry<Output>(work.entry) + work.col * gemm.m(), job.size,
                                        job.alpha, sums);
            }

            const TilePart part{static_cast<int>(rank_in_cluster()) * teams + (ping_pong ? 0 : consumer),
                                args.shape.cluster() * teams};
            const int used = slabs * width / 2;
            if (is_gathered<tile_m * tile_n * sizeof(Compute)>(args.schedule, work)) {
                const int rows = min(job.size.row - first_row, slabs * 64);
                gather_shares<warpgroup_size>(
                    args.schedule, work, sums, shared.flag[consumer], team, part, used,
                    [&] {
                        return GemmOutput<Output, Compute>(gemm, work.entry, work.row + first_row, work.col, rows,
                                                           width);
                    },
                    wgmma_place<slabs>);
                return;
            }
            const bool has_total =
                work.shares == 1 ||
                (sums_in_cluster && args.shape.blocks_k > 1
                     ? shared.cluster_sum.add_up(args.shape, work.share, consumer, computed_here(team.rank()),
                                                 shared.feed.stages, sums, used)
                     : sum_shares<warpgroup_size>(args.schedule, work, sums, shared.flag[consumer], team, part, used));
            if (has_total) writer.write(args, job, first_row, sums);
        });
        writer.finish();
    }

    static void add_c(const Feed& feed, Position& ring, const WgmmaJob<Compute>& job, int width, int first_row,
                      u32 thread, Sums& sums) {
        const auto take = [&] {
            ring.wait_until_full();
            return feed.address_of(ring.stage());
        };
        const auto leave = [&] {
            // An arrival alone does not wait for the loads before it, which the copy engine could then overtake.
            order_with_copy_engine();
            warp_barrier();
            feed.release(ring.stage());
            ring.advance();
        };
        feed.addend().template add<slabs>(job.alpha, job.beta, width, first_row, thread, sums, take, leave);
    }

    // Turns the width into a constant.
    template <int Width, class Visit>
    static void with_width(int width, Visit visit) {
        if constexpr (Width > Config::least_n) {
            if (width < Width) return with_width<Width - WgmmaShape::width_step>(width, visit);
        }
        visit.template operator()<Width>();
    }

    template <int Width, bool AKMajor, bool BKMajor>
    static void multiply(const Feed& feed, Position& ring, u32 steps, u32 c_steps, int first_slab,
                         PhaseBarrier& others_turn, Compute* sums) {
        constexpr int box_bytes = Feed::box_bytes, slice_bytes = Feed::slice_bytes(Width, BKMajor);
        ANYBLAS_NO_UNROLL
        for (u32 step = 0; step < steps; ++step, ring.advance()) {
            const u32 stage = feed.address_of(ring.stage(), slice_bytes);
            const u64 a = matrix_descriptor(stage + first_slab * box_bytes, box_bytes);
            const u64 b = matrix_descriptor(stage + tile_m * line_bytes, box_bytes);
            ring.wait_until_full();
            if constexpr (threads_copy) order_with_copy_engine();
            open_wgmma_group();
            ANYBLAS_UNROLL
            for (int i = 0; i < slices * slabs; ++i) {
                const int slice = i / slabs, slab = i % slabs;
                wgmma<Input, Width, AKMajor, BKMajor, 4 * slabs>(
                    sums + 4 * slab, a + (slice * slice_bytes + slab * box_bytes) / 16, b + slice * slice_bytes / 16);
            }
            close_wgmma_group();
            // This step's instructions stay queued, so the tensor cores never idle.
            wait_for_wgmma_groups<1>();
            if (step > 0) feed.release(ring.previous_stage());
        }
        if constexpr (ping_pong) {
            // The other could mistake a stage that still waits for C for one that is a whole lap further.
            Position ahead = ring;
            ANYBLAS_NO_UNROLL
            for (u32 step = 0; step < c_steps; ++step, ahead.advance()) ahead.wait_until_full();
            if (lane_index() == 0) others_turn.arrive();
        }
        wait_for_wgmma_groups<0>();
    }
};

}  // namespace anyblas::gpu
