// 16-bit and int8 GEMM on Hopper. One thread has the copy engine fill a ring of stages; one or two warpgroups multiply
// straight from there. Two either share each tile's rows, or play ping-pong: they take whole tiles in turn, so that
// one's epilogue hides behind the other's main loop. The blocks of a cluster each load a part of B for all of them.
#pragma once

#include "nvidia/gemm_wgmma_output.hpp"

namespace anyblas::gpu {

template <class Config>
struct GemmWgmma {
    using Args = TensorGemmArgs;
    using Input = typename Config::Input;
    using Output = typename Config::Output;
    using Compute = typename Config::Compute;
    static constexpr bool waits_itself = true;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;
    static constexpr int stages = Config::stages, cluster = Config::cluster;
    static constexpr bool ping_pong = Config::ping_pong != 0;

    static constexpr int consumers = Config::threads / warpgroup_size - 1;
    static constexpr int teams = ping_pong ? 1 : consumers;  // that share a tile
    static constexpr int slabs = tile_m / teams / 64;        // of 64 rows, in each team
    // A stage is cut along k into slices one line deep.
    static constexpr int slice_k = line_bytes / sizeof(Input), slices = tile_k / slice_k;
    // An operand that is not k-major comes in boxes of 64 rows or columns, which is also the size of a k-major slab.
    static constexpr int box_bytes = 64 * line_bytes;
    static_assert(Config::threads % warpgroup_size == 0 && slabs * teams * 64 == tile_m && slices * slice_k == tile_k);
    static_assert(!ping_pong || consumers == 2, "ping-pong takes 384 threads");

    struct Stage {
        alignas(swizzle_bytes) u8 a[slices][tile_m * line_bytes];
        alignas(swizzle_bytes) u8 b[slices][tile_n * line_bytes];
    };
    struct Shared {
        Stage stage[stages];
        alignas(swizzle_bytes) u8 staging[consumers][wgmma_staging_bytes];
        RingBarriers<stages> ring;
        PhaseBarrier turn[consumers];
        u32 flag[consumers];
    };
    static_assert(sizeof(Shared) <= 227 * 1024, "too many stages for shared memory");

    static void run(const Args& args, Shared& shared) {
        constexpr int warps = warpgroup_size / wave_size;
        if (thread_index() == 0) {
            prefetch_map(args.a);
            prefetch_map(args.b);
            shared.ring.initialise(1, warps * teams * cluster);
            for (PhaseBarrier& turn : shared.turn) turn.initialise(warps);
            PhaseBarrier::publish();
        }
        cluster > 1 ? cluster_barrier() : barrier();
        wait_for_earlier_kernels();
        release_later_kernels();

        const int warpgroup = warpgroup_index();
        if (warpgroup == 0) {
            if constexpr (consumers == 2) give_up_registers<40>();
            if (thread_index() == 0) produce(args, shared);
        } else {
            if constexpr (consumers == 2) take_registers<232>();
            consume(args, shared, warpgroup - 1);
        }
        // A block's barriers must outlive the other blocks' arrivals on them.
        if constexpr (cluster > 1) cluster_barrier();
    }

private:
    using Sums = Compute[slabs * tile_n / 2];

    static u32 steps_of(const GemmWork& work) { return (static_cast<u32>(work.depth) + tile_k - 1) / tile_k; }

    static void produce(const Args& args, Shared& shared) {
        const Gemm& gemm = args.gemm;
        const bool a_k_major = !gemm.a.is_column_major(), b_k_major = gemm.b.is_column_major();
        const int rank = cluster > 1 ? rank_in_cluster() : 0;
        Ring<stages> ring(shared.ring);
        for_each_work<Compute, tile_m, tile_n, cluster>(gemm, args.schedule, [&](const GemmWork& work) {
            const int row = work.row, col = work.col;
            const int a_entry = gemm.a.data.stride != 0 ? work.entry : 0,
                      b_entry = gemm.b.data.stride != 0 ? work.entry : 0;
            int k = work.k_begin;
            ANYBLAS_NO_UNROLL
            for (u32 left = steps_of(work); left > 0; --left, ring.advance()) {
                ring.wait_until_empty();
                ring.full().arrive_expecting(sizeof(Stage));
                ANYBLAS_UNROLL
                for (int slice = 0; slice < slices; ++slice, k += slice_k) {
                    const u32 a = shared_address(shared.stage[ring.stage()].a[slice]);
                    const u32 b = shared_address(shared.stage[ring.stage()].b[slice]);
                    if (a_k_major) {
                        load_box(a, args.a, {k, row, a_entry}, ring.full());
                    } else {
                        ANYBLAS_UNROLL
                        for (int box = 0; box < tile_m / 64; ++box) {
                            load_box(a + box * box_bytes, args.a, {row + box * 64, k, a_entry}, ring.full());
                        }
                    }
                    // Each block of a cluster loads its share of the lines.
                    if (b_k_major) {
                        const int line = rank * (tile_n / cluster);
                        load_box<cluster>(b + line * line_bytes, args.b, {k, col + line, b_entry}, ring.full());
                    } else {
                        const int line = rank * (slice_k / cluster);
                        ANYBLAS_UNROLL
                        for (int box = 0; box < tile_n / 64; ++box) {
                            load_box<cluster>(b + box * box_bytes + line * line_bytes, args.b,
                                              {col + box * 64, k + line, b_entry}, ring.full());
                        }
                    }
                }
            }
        });
    }

    static void consume(const Args& args, Shared& shared, int consumer) {
        const Gemm& gemm = args.gemm;
        const WarpTeam<warpgroup_size> team{1 + consumer, (1 + consumer) * warpgroup_size};
        const int first_slab = ping_pong ? 0 : consumer * slabs;
        const TilePart part{static_cast<int>(cluster > 1 ? rank_in_cluster() : 0) * teams + (ping_pong ? 0 : consumer),
                            cluster * teams};
        WgmmaOutput<Output, Compute, slabs, tile_n> output(shared.staging[consumer], team);
        Ring<stages> ring(shared.ring);
        u32 played = 0;

        for_each_work<Compute, tile_m, tile_n, cluster>(gemm, args.schedule, [&](const GemmWork& work) {
            const u32 steps = steps_of(work), round = played++;
            if (ping_pong && round % 2 != static_cast<u32>(consumer)) return ring.skip(steps);
            const i64 row = work.row + first_slab * 64;
            prefetch_c<Output, Compute, slabs * 64, tile_n, warpgroup_size>(gemm, work, row, team.rank());

            // The first consumer's first turn is the phase that counts as ended.
            if constexpr (ping_pong) shared.turn[consumer].wait((round / 2 + consumer + 1) % 2);
            Sums sums = {};
            with_majorness<Config::layout>(gemm, [&]<bool AKMajor, bool BKMajor>() {
                if constexpr (BKMajor || tile_n % 64 == 0)
                    multiply<AKMajor, BKMajor>(shared, ring, steps, first_slab, consumer, sums);
            });
            if (sum_shares<warpgroup_size>(args.schedule, work, sums, shared.flag[consumer], team, part)) {
                output.write(args, work, row, sums);
            }
        });
        output.finish();
    }

    template <bool AKMajor, bool BKMajor>
    static void multiply(Shared& shared, Ring<stages>& ring, u32 steps, int first_slab, int consumer, Sums& sums) {
        // One instruction takes 32 bytes of k: along a line, or across 16 lines.
        constexpr int per_slice = line_bytes / 32;
        constexpr int a_step = AKMajor ? 32 : 16 * line_bytes, b_step = BKMajor ? 32 : 16 * line_bytes;
        pin(sums);
        ANYBLAS_NO_UNROLL
        for (u32 step = 0; step < steps; ++step, ring.advance()) {
            const Stage& stage = shared.stage[ring.stage()];
            const u64 a = matrix_descriptor(shared_address(stage.a) + first_slab * box_bytes, box_bytes);
            const u64 b = matrix_descriptor(shared_address(stage.b), box_bytes);
            ring.wait_until_full();
            open_wgmma_group();
            ANYBLAS_UNROLL
            for (int i = 0; i < slices * per_slice; ++i) {
                const int slice = i / per_slice, within = i % per_slice;
                ANYBLAS_UNROLL
                for (int slab = 0; slab < slabs; ++slab) {
                    wgmma<Input, tile_n, AKMajor, BKMajor>(
                        sums + slab * tile_n / 2,
                        a + (slice * sizeof stage.a[0] + slab * box_bytes + within * a_step) / 16,
                        b + (slice * sizeof stage.b[0] + within * b_step) / 16);
                }
            }
            close_wgmma_group();
            // This step's instructions stay queued, so the tensor cores never idle.
            wait_for_wgmma_groups<1>();
            if (step > 0) release(ring.previous_empty());
        }
        if (ping_pong && lane_index() == 0) shared.turn[consumers - 1 - consumer].arrive();
        wait_for_wgmma_groups<0>();
        pin(sums);
        if (steps > 0) release(ring.previous_empty());
    }

    // A stage is free once every warp of every block that receives its B has left it.
    static void release(PhaseBarrier& empty) {
        if (lane_index() < cluster) cluster > 1 ? empty.arrive_in_block(lane_index()) : empty.arrive();
    }
};

}  // namespace anyblas::gpu
