// Takes a warpgroup's wgmma sums to D. They pass through shared memory in chunks of 64 rows by 32 columns, because
// in registers a thread's values are scattered over many columns.
#pragma once

#include "nvidia/gemm_wgmma_feed.hpp"
#include "nvidia/skewed_store.hpp"

namespace anyblas::gpu {

// The sums are `Slabs` of 64 rows by up to `Cols` columns, in the order of wgmma_place.
template <class Output, class Compute, int Slabs, int Cols, int StagingBytes>
class WgmmaOutput {
    static constexpr int chunk_cols = min(Cols, 32), chunk_sums = chunk_cols / 2;
    static constexpr int chunks = Slabs * ceil_div(Cols, chunk_cols);

public:
    using Sums = Compute[chunks * chunk_sums];

    WgmmaOutput(u8* staging, WarpTeam<warpgroup_size> team) : staging_(staging), team_(team) {}

    // This team has the tile's rows from `first_row` on.
    void write(const TensorGemmArgs& args, const WgmmaJob<Compute>& job, int first_row, const Sums& sums) {
        const GemmWork& work = job.work;
        const TilePlace size{min(job.size.row - first_row, Slabs * 64), job.size.col};
        if (size.row <= 0 || size.col <= 0) return;
        const i64 row = work.row + first_row;
        const Compute alpha = job.c_steps > 0 ? Compute{1} : job.alpha;
        // The copy engine clips a column only to whole 16 bytes, and would write zeros below a ragged last row.
        if (!job.reads_c && job.has_d_map && size.row % pack_width<Output> == 0)
            return store_boxes(args, {static_cast<int>(row), static_cast<int>(work.col), job.d_entry}, size, alpha,
                               sums);
        if constexpr (sizeof(Output) == 2 && together % Slabs == 0) {
            const Matrix& d = args.gemm.d;
            if (!job.reads_c)
                return store_skewed(d.data.entry<Output>(work.entry) + row + work.col * d.col_stride, d.col_stride,
                                    size, alpha, sums);
        }
        store_by_threads({args.gemm, work.entry, row, work.col, size.row, size.col}, sums);
    }

    // Shared memory must outlive the copies that read it.
    static void finish() { wait_for_store_groups<0>(); }

private:
    static constexpr int box_bytes = 32 * line_bytes, boxes = sizeof(Output) / 2, chunk_bytes = boxes * box_bytes;
    static constexpr int together = StagingBytes / 2 / chunk_bytes;
    static_assert(together > 0, "staging_kib must hold two chunks");

    static TilePlace corner_of(int chunk) { return {chunk % Slabs * 64, chunk / Slabs * chunk_cols}; }
    static bool is_written(int chunk, TilePlace size) {
        return chunk < chunks && corner_of(chunk).row < size.row && corner_of(chunk).col < size.col;
    }
    static Compute sum_of(const Sums& sums, int chunk, int i) {
        return sums[((chunk / Slabs * chunk_sums + i) / 4 * Slabs + chunk % Slabs) * 4 + i % 4];
    }
    // A chunk of 32-bit values is two boxes of 32 rows.
    static u32 word_offset(u32 row, u32 col) { return row / 32 * box_bytes + swizzled(col, row % 32 * 4); }

    void stage_words(u32 buffer, const Sums& sums, int chunk, Compute factor) const {
        const u32 thread = computed_here(team_.rank()), row = thread / 32 * 16 + thread % 32 / 4, col = thread % 4 * 2;
        ANYBLAS_UNROLL
        for (int i = 0; i < chunk_sums; ++i) {
            const u32 to = buffer + word_offset(row + i / 2 % 2 * 8, col + i % 2) + i / 4 * swizzle_bytes;
            store_shared_word(to, __builtin_bit_cast(u32, scale(factor, sum_of(sums, chunk, i))));
        }
    }

    void stage_halves(u32 buffer, const Sums& sums, int chunk, Compute factor) const {
        const u32 first = buffer + fragments_offset(team_.rank());
        ANYBLAS_UNROLL
        for (int block = 0; block < chunk_cols / 16; ++block) {
            u32 fragments[4];
            ANYBLAS_UNROLL
            for (int f = 0; f < 4; ++f) {
                fragments[f] = round_pair<Output>(factor * sum_of(sums, chunk, 8 * block + 2 * f),
                                                  factor * sum_of(sums, chunk, 8 * block + 2 * f + 1));
            }
            store_fragments_transposed(first + block * 16 * line_bytes, fragments);
        }
    }

    static Compute scale(Compute factor, Compute sum) {
        if constexpr (is_same<Compute, i32>) return multiply_add(factor, sum, 0);
        return factor * sum;
    }

    // Half of the staging area is filled while the other drains. Calls send(first chunk, offset of its half).
    template <class Send>
    void stage_results(TilePlace size, Compute alpha, const Sums& sums, Send send) {
        ANYBLAS_UNROLL
        for (int first = 0; first < chunks; first += together) {
            if (corner_of(first).col >= size.col) break;
            const u32 half = next_half_++ % 2 * (StagingBytes / 2);
            ANYBLAS_UNROLL
            for (int i = 0; i < together; ++i) {
                if (!is_written(first + i, size)) continue;
                const u32 buffer = shared_address(staging_) + half + i * chunk_bytes;
                if constexpr (sizeof(Output) == 2) {
                    stage_halves(buffer, sums, first + i, alpha);
                } else {
                    stage_words(buffer, sums, first + i, alpha);
                }
            }
            send(first, half);
        }
    }
    // Also frees the other half, so that one barrier is enough.
    void wait_until_staged() const {
        finish();
        team_.sync();
    }

    // The copy engine clips the edges, and finishes while the next tile is under way.
    void store_boxes(const TensorGemmArgs& args, BoxPlace tile, TilePlace size, Compute alpha, const Sums& sums) {
        stage_results(size, alpha, sums, [&](int first, u32 half) {
            order_with_copy_engine();
            wait_until_staged();
            if (!is_elected()) return;
            // Each warp sends a box of 16 columns.
            constexpr int box_cols = TensorGemmArgs::d_box_cols;
            const int chunk = first + warp_ / 2 / boxes, box = warp_ / 2 % boxes, col = warp_ % 2 * box_cols;
            const TilePlace corner = corner_of(chunk);
            if (chunk < first + together && corner.row < size.row && corner.col + col < size.col) {
                store_box(args.d, {tile.inner + corner.row + box * 32, tile.outer + corner.col + col, tile.entry},
                          shared_address(staging_) + half + warp_ / 2 * box_bytes + col * line_bytes);
            }
            close_store_group();
        });
    }

    void store_skewed(Output* tile, i64 pitch, TilePlace size, Compute alpha, const Sums& sums) {
        SkewedStore<Output, Slabs, chunk_bytes> store(tile, pitch, size, computed_here(team_.rank()));
        stage_results(size, alpha, sums, [&](int, u32 half) {
            wait_until_staged();
            ANYBLAS_UNROLL
            for (int i = 0; i < together; i += Slabs) {
                ANYBLAS_UNROLL
                for (int col = 0; col < chunk_cols; col += store.cols)
                    store.store_next(staging_ + half + i * chunk_bytes + col * line_bytes);
            }
        });
    }

    // For a C that has not come through the ring, and for 32-bit columns that start anywhere.
    void store_by_threads(const GemmOutput<Output, Compute>& output, const Sums& sums) const {
        constexpr int buffers = StagingBytes / (2 * box_bytes);
        const bool wide = output.template can_write_runs<4>();
        finish();
        team_.sync();
        ANYBLAS_NO_UNROLL
        for (int chunk = 0, staged = 0; chunk < chunks; ++chunk) {
            if (!output.reaches(corner_of(chunk))) continue;
            const u8* buffer = staging_ + staged++ % buffers * 2 * box_bytes;
            if (buffers == 1) team_.sync();
            ANYBLAS_UNROLL
            for (int which = 0; which < chunks; ++which) {
                if (which == chunk) stage_words(shared_address(buffer), sums, which, 1);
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
        if constexpr (Rows == 1) {
            output.template write_along_row<runs>({corner.row + row, corner.col + col}, col_step,
                                                  [&](int run) { return staged[run].at[0]; });
        } else {
            output.template write_runs<Rows, runs>(
                [&](int run) { return TilePlace{corner.row + row, corner.col + col + run * col_step}; },
                [&](int run, int i) { return staged[run].at[i]; });
        }
    }

    u8* staging_;
    WarpTeam<warpgroup_size> team_;
    int warp_ = warp_index() % (warpgroup_size / wave_size);
    u32 next_half_ = 0;
};

}  // namespace anyblas::gpu
