// GEMM on Hopper's tensor cores for products that memory bounds: small batches, and those with a short k. Each warp
// takes a tile on its own, and loads its fragments straight from global memory, so there is no barrier to wait at.
#pragma once

#include "nvidia/gemm_warp_dmma.hpp"
#include "nvidia/gemm_warp_half.hpp"

namespace anyblas::gpu {

template <class Config, bool IsHalf = sizeof(typename Config::Input) == 2>
struct WarpTile : DmmaWarpTile<Config> {};
template <class Config>
struct WarpTile<Config, true> : HalfWarpTile<Config> {};

template <class Config>
struct GemmWarp {
    using Args = GemmArgs;
    static constexpr bool takes_head_start = true;
    using T = typename Config::Input;
    using Compute = typename Config::Compute;
    using Shared = typename WarpTile<Config>::Shared;
    static constexpr bool waits_itself = true;
    static_assert(Config::threads % wave_size == 0, "threads must be a multiple of 32");

    static void run(const Args& args, Shared& shared) {
        const Gemm& gemm = args.gemm;
        const u32 item = (args.schedule.first_item + block_index()) * (Config::threads / wave_size) + warp_index();
        if (item >= args.schedule.items) return;
        GemmWork work = locate_work<sizeof(T) != 2>(gemm, args.schedule, item, Config::tile_m, Config::tile_n);
        if (gemm.d.data.indirect) prefetch_later_pointers(gemm, work.entry);
        wait_for_earlier_kernels();
        work = unless_alpha_is_zero<Compute>(gemm, args.schedule, work);
        if (!work.is_needed) return;
        if (Config::prefetches != 0 && work.depth > 0 && work.row == 0 && work.col == 0 && is_elected()) {
            prefetch_if_dense(gemm.a, work.entry);
            prefetch_if_dense(gemm.b, work.entry);
            if (!(gemm.beta.get<Compute>(work.entry) == Compute{})) prefetch_if_dense(gemm.c, work.entry);
        }
        WarpTile<Config>::run(gemm, work, shared);
    }

private:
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
};

}  // namespace anyblas::gpu
