// Batches of products that are too large for gemm_warp and too short for a pipeline. A block copies all of A and its
// columns of B into shared memory at once, whatever their sizes, and its warps then take strips of 16 columns. The
// unit's other blocks keep memory busy meanwhile.
#pragma once

#include "nvidia/gemm_pipeline.hpp"
#include "nvidia/resident_panel.hpp"
#include "nvidia/resident_strip.hpp"

namespace anyblas::gpu {

template <class Config>
struct GemmResident {
    using Args = ResidentGemmArgs;
    using T = typename Config::Input;
    using Compute = typename Config::Compute;
    static constexpr bool takes_head_start = true;
    static_assert(Config::threads % wave_size == 0, "threads must be a multiple of 32");

    // The launch asks for ResidentLayout::bytes.
    struct Shared {
        alignas(16) u8 start[16];
    };

    static void run(const Args& args, Shared& shared) {
        const Gemm& gemm = args.gemm;
        const ResidentLayout& layout = args.layout;
        u8* memory = reinterpret_cast<u8*>(&shared);
        const auto [entry, part] = args.by_parts.divide(args.first_block + block_index());
        const int first_col = part * args.cols, m = gemm.m(), cols = min<int>(gemm.n() - first_col, args.cols);
        const Compute alpha = gemm.alpha.get<Compute>(entry);
        const int depth = alpha == Compute{} ? 0 : gemm.k();
        if (depth > 0) {
            copy_panel<T, Config::threads>(gemm.a, !gemm.a.is_column_major(), entry, 0, m, depth, layout.a,
                                           args.by_a_lanes, memory);
            copy_panel<T, Config::threads>(gemm.b, gemm.b.is_column_major(), entry, first_col, cols, depth, layout.b,
                                           args.by_b_lanes, memory + layout.b_start);
        }
        const i64 ld = gemm.d.col_stride;
        T* d = gemm.d.data.entry<T>(entry) + first_col * ld;
        const bool is_staged = is_half && gemm.beta.get<Compute>(entry) == Compute{};
        finish_async_copies();
        barrier();

        // A staged strip is one warp's, from top to bottom. Otherwise the warps share its chunks too.
        const int warp = warp_index();
        if constexpr (is_half) {
            ANYBLAS_NO_UNROLL
            for (int col = warp * side; is_staged && col < cols; col += warps * side) {
                const ResidentStrip<T> strip(memory + layout.strips_start + warp * layout.strip_bytes, d + col * ld, ld,
                                             m);
                ANYBLAS_NO_UNROLL
                for (int row = 0; row < m; row += chunk_rows)
                    multiply(args, memory, {row, col}, depth, [&](const auto& sums) { strip.stage(row, alpha, sums); });
                strip.store(min(cols - col, side));
            }
            if (is_staged) return;
        }
        const int whole_cols = round_up(cols, side);
        ANYBLAS_NO_UNROLL
        for (int row = 0, col = warp * side; row < m; row += chunk_rows, col -= whole_cols) {
            ANYBLAS_NO_UNROLL
            for (; col < cols; col += warps * side) {
                multiply(args, memory, {row, col}, depth,
                         [&](const auto& sums) { write({gemm, entry, row, first_col + col, chunk_rows, side}, sums); });
            }
        }
    }

private:
    static constexpr bool is_half = sizeof(T) == 2;
    static constexpr int side = ResidentLayout::side, warps = Config::threads / wave_size;
    static constexpr int chunk_rows = ResidentLayout::chunk_rows(sizeof(T));

    // Calls use(sums) for the chunk at `corner`, with as many tiles as reach into D. Lane 4 g + t holds, in
    // sums[i][j][h][p], row 16 i + 8 h + g of column 8 j + 2 t + p.
    template <int Tiles = chunk_rows / side, class Use>
    static void multiply(const Args& args, const u8* memory, TilePlace corner, int depth, Use use) {
        if constexpr (Tiles > 1) {
            if (static_cast<int>(args.gemm.m()) - corner.row <= (Tiles - 1) * side)
                return multiply<Tiles - 1>(args, memory, corner, depth, use);
        }
        Compute sums[Tiles][2][2][2] = {};
        with_majorness<Config::layout>(args.gemm, [&]<bool AKMajor, bool BKMajor>() {
            PanelReader<T, true, AKMajor> a(memory, args.layout.a.pitch, corner.row);
            PanelReader<T, false, BKMajor> b(memory + args.layout.b_start, args.layout.b.pitch, corner.col);
            ANYBLAS_NO_UNROLL
            for (int left = depth; left > 0; left -= ResidentLayout::step_k(sizeof(T)), a.advance(), b.advance()) {
                const auto of_b = b.tile(0);
                decltype(a.tile(0)) of_a[Tiles];
                ANYBLAS_UNROLL
                for (int i = 0; i < Tiles; ++i) of_a[i] = a.tile(i);
                ANYBLAS_UNROLL
                for (int i = 0; i < 2 * Tiles; ++i) {
                    if constexpr (is_half) {
                        hmma<T>(sums[i / 2][i % 2], of_a[i / 2].at, of_b.at[i % 2]);
                    } else {
                        dmma(sums[i / 2][i % 2], of_a[i / 2].at, of_b.at[i % 2]);
                    }
                }
            }
        });
        use(sums);
    }

    template <int Tiles>
    static void write(const GemmOutput<T, Compute>& output, const Compute (&sums)[Tiles][2][2][2]) {
        const int lane = computed_here(lane_index());
        ANYBLAS_UNROLL
        for (int i = 0; i < Tiles; ++i) {
            output.template write_runs<1, 8>(
                [&](int at) {
                    return TilePlace{i * side + at % 2 * 8 + lane / 4, at / 4 * 8 + lane % 4 * 2 + at / 2 % 2};
                },
                [&](int at, int) { return sums[i][at / 4][at % 2][at / 2 % 2]; });
        }
    }
};

}  // namespace anyblas::gpu
