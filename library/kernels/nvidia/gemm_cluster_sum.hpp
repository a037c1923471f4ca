// Adds up the shares of a tile whose blocks form a cluster. The sums go from registers straight into another block's
// ring of stages, which is idle by then, as such a block has only one tile.
#pragma once

#include "primitives/hopper_matrix.hpp"

namespace anyblas::gpu {

// `Teams` warpgroups have some of the tile's rows each. Their totals end up in different blocks, which spreads the
// traffic and the epilogue.
template <int Teams>
class ClusterSum {
public:
    // One thread calls it, before the cluster's first barrier.
    void initialise(const WgmmaShape& shape) {
        rings_are_idle_.initialise(shape.blocks_k * Teams * warpgroup_size / wave_size);
        for (PhaseBarrier& landed : landed_) landed.initialise(1);
        PhaseBarrier::publish();
    }

    // Each thread uses the first `used` of its sums. Returns true in the team that is left with the total.
    template <class Compute, int N>
    bool add_up(const WgmmaShape& shape, u32 share, u32 team, u32 thread, u8* ring, Compute (&sums)[N], int used) {
        using Sums = Pack<Compute, 4>;
        constexpr int spacing = warpgroup_size * sizeof(Sums);
        const u32 shares = shape.blocks_k, bytes = used / 4 * spacing;
        const auto rank_of = [&](u32 of_share) { return rank_in_cluster() + (of_share - share) * shape.sharers(); };
        const u32 lap = team >= shares, owner = team - lap * shares;
        static_assert(Teams <= 4, "two shares must be enough for two laps");
        const u8* inbox = ring + lap * (shares - 1) * bytes + thread * sizeof(Sums);

        if (share == owner && thread == 0) landed_[team].arrive_expecting((shares - 1) * bytes);
        if (static_cast<u32>(lane_index()) < shares)
            PhaseBarrier::arrive_at(rings_are_idle_.address_in_block(rank_of(lane_index())));
        rings_are_idle_.wait(0);

        if (share != owner) {
            const u32 to = address_in_block(inbox + (share - (share > owner)) * bytes, rank_of(owner));
            const u32 landed = landed_[team].address_in_block(rank_of(owner));
            ANYBLAS_UNROLL
            for (int i = 0; i < N; i += 4) {
                const Sums pack{{sums[i], sums[i + 1], sums[i + 2], sums[i + 3]}};
                if (i < used) send_to_block(to + i / 4 * spacing, __builtin_bit_cast(Pack<u32, 4>, pack), landed);
            }
            return false;
        }
        landed_[team].wait_for_other_blocks(0);
        ANYBLAS_NO_UNROLL
        for (u32 left = shares - 1; left > 0; --left, inbox += bytes) {
            ANYBLAS_UNROLL
            for (int i = 0; i < N; i += 4) {
                const Sums pack =
                    i < used ? read_pack<4>(reinterpret_cast<const Compute*>(inbox + i / 4 * spacing)) : Sums{};
                ANYBLAS_UNROLL
                for (int j = 0; j < 4; ++j) sums[i + j] = add(sums[i + j], pack.at[j]);
            }
        }
        return true;
    }

private:
    PhaseBarrier rings_are_idle_, landed_[Teams];
};

}  // namespace anyblas::gpu
