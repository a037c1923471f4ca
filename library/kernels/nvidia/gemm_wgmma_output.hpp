// Takes a warpgroup's wgmma sums to D. They pass through shared memory in chunks of 64 rows by 32 columns, because
// in registers a thread's values are scattered over many columns.
#pragma once

#include "nvidia/gemm_pipeline.hpp"

namespace anyblas::gpu {

inline constexpr int wgmma_staging_bytes = 16384;

// The sums are `Slabs` of 64 rows by `Cols` columns.
template <class Output, class Compute, int Slabs, int Cols>
class WgmmaOutput {
public:
    using Sums = Compute[Slabs * Cols / 2];

    WgmmaOutput(u8* staging, WarpTeam<warpgroup_size> team) : staging_(staging), team_(team) {}

    void write(const TensorGemmArgs& args, const GemmWork& work, i64 row, const Sums& sums) {
        const Gemm& gemm = args.gemm;
        // The copy engine clips a column only to whole 16 bytes, and would write zeros below a ragged last row.
        const bool clips_exactly = gemm.m() % pack_width<Output> == 0 || row + Slabs * 64 <= gemm.m();
        if (args.has_d_map && clips_exactly && gemm.fill == Fill::full && gemm.beta.get<Compute>(work.entry) == 0) {
            store_boxes(args.d, {static_cast<int>(row), static_cast<int>(work.col), static_cast<int>(work.entry)},
                        gemm.alpha.get<Compute>(work.entry), sums);
        } else if (row < gemm.m()) {
            store_by_threads({gemm, work.entry, row, work.col, Slabs * 64, Cols}, sums);
        }
    }

    // Shared memory must outlive the copies that read it.
    void finish() const {
        if (team_.rank() == 0) wait_for_store_groups<0>();
    }

private:
    static constexpr int chunk_cols = min(Cols, TensorGemmArgs::d_box_cols), chunk_sums = chunk_cols / 2;
    static constexpr int chunks_per_slab = Cols / chunk_cols, chunks = Slabs * chunks_per_slab;
    static constexpr int box_bytes = TensorGemmArgs::d_box_cols * line_bytes;

    static TilePlace corner_of(int chunk) {
        return {chunk / chunks_per_slab * 64, chunk % chunks_per_slab * chunk_cols};
    }
    // A chunk of 32-bit values is two boxes of 32 rows.
    static u32 word_offset(u32 row, u32 col) { return row / 32 * box_bytes + swizzled(col, row % 32 * 4); }

    void stage_words(u32 buffer, const Compute* sums, Compute factor) const {
        const u32 thread = computed_here(team_.rank()), row = thread / 32 * 16 + thread % 32 / 4, col = thread % 4 * 2;
        ANYBLAS_UNROLL
        for (int i = 0; i < chunk_sums; ++i) {
            const u32 to = buffer + word_offset(row + i / 2 % 2 * 8, col + i % 2) + i / 4 * swizzle_bytes;
            store_shared_word(to, __builtin_bit_cast(u32, scale(factor, sums[i])));
        }
    }

    void stage_halves(u32 buffer, const Compute* sums, Compute factor) const {
        const u32 thread = team_.rank(), lane = thread % 32;
        const u32 first = buffer + swizzled(lane / 16 * 8 + lane % 8, thread / 32 * 32 + lane / 8 % 2 * 16);
        ANYBLAS_UNROLL
        for (int block = 0; block < chunk_cols / 16; ++block) {
            u32 fragments[4];
            ANYBLAS_UNROLL
            for (int f = 0; f < 4; ++f) {
                fragments[f] =
                    round_pair<Output>(factor * sums[8 * block + 2 * f], factor * sums[8 * block + 2 * f + 1]);
            }
            store_fragments_transposed(first + block * 16 * line_bytes, fragments);
        }
    }

    static Compute scale(Compute factor, Compute sum) {
        if constexpr (is_same<Compute, i32>) return multiply_add(factor, sum, 0);
        return factor * sum;
    }

    // The copy engine clips the edges, and finishes while the next tile is under way.
    void store_boxes(const TensorMap& d, BoxPlace tile, Compute alpha, const Sums& sums) {
        constexpr int boxes = sizeof(Output) / 2, buffers = wgmma_staging_bytes / (boxes * box_bytes);
        ANYBLAS_UNROLL
        for (int chunk = 0; chunk < chunks; ++chunk) {
            const u32 buffer = shared_address(staging_) + next_buffer_++ % buffers * boxes * box_bytes;
            if constexpr (sizeof(Output) == 2) {
                stage_halves(buffer, sums + chunk * chunk_sums, alpha);
            } else {
                stage_words(buffer, sums + chunk * chunk_sums, alpha);
            }
            order_with_copy_engine();
            // Frees the next chunk's buffer, so that one barrier a chunk is enough.
            if (team_.rank() == 0) wait_for_store_groups<buffers - 2>();
            team_.sync();
            if (team_.rank() == 0) {
                const TilePlace corner = corner_of(chunk);
                ANYBLAS_UNROLL
                for (int box = 0; box < boxes; ++box) {
                    store_box(d, {tile.inner + corner.row + box * 32, tile.outer + corner.col, tile.entry},
                              buffer + box * box_bytes);
                }
                close_store_group();
            }
        }
    }

    // For beta, triangles and any alignment.
    void store_by_threads(const GemmOutput<Output, Compute>& output, const Sums& sums) const {
        const bool wide = output.template can_write_runs<4>();
        finish();
        team_.sync();
        ANYBLAS_NO_UNROLL
        for (int chunk = 0, staged = 0; chunk < chunks; ++chunk) {
            if (!output.reaches(corner_of(chunk))) continue;
            const u8* buffer = staging_ + staged++ % 2 * 2 * box_bytes;
            ANYBLAS_UNROLL
            for (int which = 0; which < chunks; ++which) {
                if (which == chunk) stage_words(shared_address(buffer), sums + which * chunk_sums, 1);
            }
            team_.sync();
            const u32 thread = computed_here(team_.rank());
            if (wide) {
                write_chunk<4>(output, buffer, corner_of(chunk), thread);
            } else {
                write_chunk<1>(output, buffer, corner_of(chunk), thread);
            }
        }
        team_.sync();
    }

    // Neighbouring threads take neighbouring runs of a column.
    template <int Rows>
    static void write_chunk(const GemmOutput<Output, Compute>& output, const u8* buffer, TilePlace corner, u32 thread) {
        constexpr int runs_per_col = 64 / Rows, col_step = warpgroup_size / runs_per_col, runs = chunk_cols / col_step;
        const int row = thread % runs_per_col * Rows, col = thread / runs_per_col;
        Pack<Compute, Rows> staged[runs];
        ANYBLAS_UNROLL
        for (int run = 0; run < runs; ++run) {
            staged[run] =
                read_pack<Rows>(reinterpret_cast<const Compute*>(buffer + word_offset(row, col + run * col_step)));
        }
        if (Rows == 1 && output.is_plain_store()) {
            output.template store_along_row<runs>({corner.row + row, corner.col + col}, col_step,
                                                  [&](int run) { return staged[run].at[0]; });
            return;
        }
        output.template write_runs<Rows, runs>(
            [&](int run) { return TilePlace{corner.row + row, corner.col + col + run * col_step}; },
            [&](int run, int i) { return staged[run].at[i]; });
    }

    u8* staging_;
    WarpTeam<warpgroup_size> team_;
    u32 next_buffer_ = 0;
};

}  // namespace anyblas::gpu
