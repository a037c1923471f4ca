// Copies 8- and 16-bit operands into a form that the copy engine and wgmma accept: aligned, and k-major if 8-bit.
#pragma once

#include "args/gemm_tensor.hpp"
#include "nvidia/unaligned_load.hpp"

namespace anyblas::gpu {

template <class Config>
struct Repack {
    using Args = RepackArgs;
    using T = typename Config::Input;
    using Words = Pack<u32, 4>;
    static constexpr int width = pack_width<T>, threads = Config::threads;
    static constexpr int tile = RepackArgs::tile_bytes / sizeof(T), tile_lines = RepackArgs::tile_lines;
    static constexpr int packs_per_line = tile / width, lines_each = 4;
    static_assert(threads * lines_each == packs_per_line * tile_lines);

    struct Shared {
        alignas(16) u32 turned[sizeof(T) == 1 ? tile : 1][tile_lines / 4];
    };

    static void run(const Args& args, Shared& shared) {
        const i64 first_count = args.operands[0].tiles();
        ANYBLAS_NO_UNROLL
        for (i64 item = block_index(); item < first_count + args.operands[1].tiles(); item += block_count()) {
            const bool is_first = item < first_count;
            copy_tile(args.alpha, args.operands[is_first ? 0 : 1], is_first ? item : item - first_count, shared);
        }
    }

private:
    static void copy_tile(const Scalar& alpha, const RepackArgs::Operand& operand, u64 item, Shared& shared) {
        const Matrix &from = operand.from, &to = operand.to;
        const u64 along_tiles = ceil_div(from.rows, tile), line_tiles = ceil_div(from.cols, tile_lines);
        const i64 along = item % along_tiles * tile, first_line = item / along_tiles % line_tiles * tile_lines;
        const i64 entry = item / along_tiles / line_tiles;
        // An operand that the batch shares is needed unless every alpha is 0, which a null pointer stands for.
        const bool is_shared = to.data.stride == 0 && alpha.stride != 0;
        if (from.data.base == nullptr || (!is_shared && alpha.get<typename Config::Compute>(entry) == 0)) return;

        const int pack = static_cast<u32>(thread_index()) % packs_per_line,
                  group = static_cast<u32>(thread_index()) / packs_per_line;
        const i64 start = along + pack * width, line = first_line + group * lines_each;
        const T* source = from.data.entry<T>(entry);
        Words packs[lines_each] = {};
        ANYBLAS_UNROLL
        for (int i = 0; i < lines_each; ++i) {
            if (line + i < from.cols) packs[i] = load_anywhere(source + (line + i) * from.col_stride, start, from.rows);
        }

        T* target = to.data.entry<T>(entry);
        if (to.is_column_major()) {
            ANYBLAS_UNROLL
            for (int i = 0; i < lines_each; ++i) {
                if (line + i < from.cols && start < from.rows)
                    store(reinterpret_cast<Words*>(target + (line + i) * to.col_stride + start), packs[i]);
            }
        } else if constexpr (sizeof(T) == 1) {
            // Each thread turns 4 lines into one word for each of 16 rows. The exclusive or avoids bank conflicts.
            ANYBLAS_UNROLL
            for (int row = 0; row < width; ++row) {
                const u32 pick = 0x40 + 0x11 * (row % 4);
                const u32 low = __nvvm_prmt(packs[0].at[row / 4], packs[1].at[row / 4], pick);
                const u32 high = __nvvm_prmt(packs[2].at[row / 4], packs[3].at[row / 4], pick);
                shared.turned[pack * width + row][group ^ (4 * pack)] = __nvvm_prmt(low, high, 0x5410);
            }
            barrier();
            ANYBLAS_UNROLL
            for (int i = 0; i < lines_each; ++i) {
                const int row = group * lines_each + i;
                const Words turned = read_pack<4>(&shared.turned[row][4 * (pack ^ (row / width))]);
                const i64 col = first_line + pack * width;
                if (along + row < from.rows && col < from.cols)
                    store(reinterpret_cast<Words*>(target + (along + row) * to.row_stride + col), turned);
            }
            barrier();
        }
    }
};

}  // namespace anyblas::gpu
