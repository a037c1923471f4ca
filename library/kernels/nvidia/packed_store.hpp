// Takes 16-bit results to a D whose columns follow each other without a gap, from a tile that has all its rows. The
// tile is then one run of memory. It is laid out alike in shared memory, so that however odd a column's length, the
// copy engine writes whole sectors.
#pragma once

#include "nvidia/cut_run.hpp"
#include "nvidia/gemm_pipeline.hpp"

namespace anyblas::gpu {

// For the `Teams` warpgroups of a tile together. Each has `Slabs` of 64 rows, and brings `StagingBytes`. D must have
// fewer rows than they do, which leaves room to shift a run by up to 16 bytes.
template <class T, int Slabs, int Teams, int StagingBytes>
class PackedStore {
public:
    using Team = WarpTeam<Teams * warpgroup_size>;

    PackedStore(u8* staging, Team team) : staging_(staging), team_(team) {}

    // The sums are in the order of wgmma_place. Half of the staging area is filled while the other drains.
    template <int N>
    void store(T* tile, TilePlace size, f32 alpha, const f32 (&sums)[N]) {
        constexpr int groups = N / 4 / Slabs;  // of 8 columns
        const u32 thread = computed_here(team_.rank()), pitch = size.row * sizeof(T);
        const u32 skew = reinterpret_cast<u64>(tile) % 16;
        const TilePlace own = wgmma_place(thread % warpgroup_size, 0);
        const int row = thread / warpgroup_size * Slabs * 64 + own.row;
        ANYBLAS_UNROLL
        for (int first = 0; first < groups; first += run_cols / 8) {
            if (8 * first >= size.col) break;
            const u8* run = staging_ + next_half_++ % 2 * half_bytes + skew;
            u32 to = shared_address(run) + own.col * pitch + row * sizeof(T);
            ANYBLAS_UNROLL
            for (int group = first; group < min(first + run_cols / 8, groups); ++group, to += 8 * pitch) {
                if (group % 2 == 0 && 8 * group >= size.col) break;
                ANYBLAS_UNROLL
                for (int i = 0; i < 2 * Slabs; ++i) {
                    const int below = i / 2 * 64 + i % 2 * 8, sum = 4 * Slabs * group + 2 * i;
                    store_shared_halves(row + below < size.row, to + below * sizeof(T), to + pitch + below * sizeof(T),
                                        round_pair<T>(alpha * sums[sum], alpha * sums[sum + 1]));
                }
            }
            order_with_copy_engine();
            wait_for_store_groups<0>();
            team_.sync();
            send(tile + 8 * first * size.row, reinterpret_cast<const T*>(run),
                 min(size.col - 8 * first, run_cols) * size.row, thread);
        }
    }

private:
    static constexpr int half_bytes = Teams * StagingBytes / 2, run_cols = StagingBytes / 2 / (Slabs * line_bytes);

    static void send(T* to, const T* from, int count, u32 thread) {
        const CutRun run(to, count);
        if (thread == wave_size && run.packed > 0) {
            store_run(to + run.head, shared_address(from + run.head), run.packed * sizeof(T));
            close_store_group();
        }
        run.store_ends(from, thread);
    }

    u8* staging_;
    Team team_;
    u32 next_half_ = 0;
};

}  // namespace anyblas::gpu
