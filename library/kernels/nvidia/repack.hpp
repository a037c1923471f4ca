// Copies operands into a form that the copy engine and wgmma accept: aligned, and k-major if 8-bit.
#pragma once

#include "args/gemm_tensor.hpp"
#include "nvidia/unaligned_load.hpp"
#include "primitives/hopper.hpp"

namespace anyblas::gpu {

template <class Config>
struct Repack {
    using Args = RepackArgs;
    static constexpr bool takes_head_start = true;
    using T = typename Config::Input;
    using Compute = typename Config::Compute;
    using Words = Pack<u32, 4>;
    static constexpr int width = pack_width<T>, threads = Config::threads;
    static constexpr int lines_each = 4, turned_side = 16 << RepackArgs::least_pack_bits;
    static_assert(threads * lines_each == RepackArgs::tile_packs);

    struct Shared {
        alignas(16) u32 turned[sizeof(T) == 1 ? turned_side : 1][turned_side / 4];
    };

    static void run(const Args& args, Shared& shared) {
        release_later_kernels();
        const i64 first_count = args.operands[0].tiles();
        ANYBLAS_NO_UNROLL
        for (i64 item = block_index(); item < first_count + args.operands[1].tiles(); item += block_count()) {
            const bool is_first = item < first_count;
            copy_tile(args.alpha, args.operands[is_first ? 0 : 1], is_first ? item : item - first_count, shared);
        }
    }

private:
    // What follows a line's end may be anything: the copy's map leaves it out.
    static void load_lines(const Matrix& from, const T* source, i64 start, i64 line, Words (&packs)[lines_each]) {
        const i64 first = line * from.col_stride + start, end = (from.cols - 1) * from.col_stride + from.rows;
        if (first < width || first + (lines_each - 1) * from.col_stride + 2 * width > end) {
            ANYBLAS_UNROLL
            for (int i = 0; i < lines_each; ++i) {
                if (line + i < from.cols)
                    packs[i] = load_anywhere(source + (line + i) * from.col_stride, start, from.rows);
            }
            return;
        }
        // Well inside the matrix there is no need for branches, so all loads are in flight at once.
        Words high[lines_each];
        const auto address = [&](int i) { return reinterpret_cast<u64>(source + first + i * from.col_stride); };
        ANYBLAS_UNROLL
        for (int i = 0; i < lines_each; ++i) {
            const auto* aligned = reinterpret_cast<const Words*>(address(i) / 16 * 16);
            packs[i] = load(aligned);
            high[i] = address(i) % 16 != 0 ? load(aligned + 1) : Words{};
        }
        ANYBLAS_UNROLL
        for (int i = 0; i < lines_each; ++i) packs[i] = bytes_from(address(i) % 16, packs[i], high[i]);
    }

    static void copy_tile(const Scalar& alpha, const RepackArgs::Operand& operand, u32 item, Shared& shared) {
        const Matrix &from = operand.from, &to = operand.to;
        const auto [strip, tile_along] = operand.by_tiles_along.divide(item);
        const auto [entry, tile_across] = operand.by_tiles_across.divide(strip);
        const i64 along = i64{tile_along} * (width << operand.pack_bits),
                  first_line = i64{tile_across} * (RepackArgs::tile_packs >> operand.pack_bits);
        // An operand that the batch shares is needed unless every alpha is 0, which a null pointer stands for.
        const bool is_shared = to.data.stride == 0 && alpha.stride != 0;
        if (from.data.base == nullptr || (!is_shared && alpha.get<Compute>(entry) == Compute{})) return;

        const int pack = thread_index() & ((1 << operand.pack_bits) - 1), group = thread_index() >> operand.pack_bits;
        const i64 start = along + pack * width, line = first_line + group * lines_each;
        Words packs[lines_each] = {};
        if (start < from.rows) load_lines(from, from.data.entry<T>(entry), start, line, packs);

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
