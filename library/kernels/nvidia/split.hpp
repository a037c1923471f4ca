// Cuts single-precision operands into the pieces that SplitArgs describes.
#pragma once

#include "primitives/hopper.hpp"

namespace anyblas::gpu {

template <class Config>
struct Split {
    using Args = SplitArgs;
    using T = typename Config::Input;
    struct Shared {};

    static void run(const Args& args, Shared& /*shared*/) {
        T* alphas = static_cast<T*>(args.alphas);
        if (args.is_first_launch) {
            for (i64 entry = i64{block_index()} * Config::threads + thread_index(); entry < args.batch;
                 entry += i64{block_count()} * Config::threads) {
                store(alphas + entry, args.alpha.get<T>(entry));
                store(alphas + args.batch + entry, T{});
            }
            return;
        }
        // Scratch is small enough for 32 bits to count its tiles.
        const u32 of_a = args.operands[0].tiles(), of_both = of_a + args.operands[1].tiles();
        const u32 entry = block_index() / of_both, tile = block_index() % of_both;
        const T alpha = args.alpha.get<T>(entry);
        if (alpha == T{}) return;
        const bool is_b = tile >= of_a;
        if (!split_tile(args.operands[is_b], is_b, entry, is_b ? tile - of_a : tile, alphas == nullptr)) {
            store(alphas + entry, T{});
            store(alphas + args.batch + entry, alpha);
        }
    }

private:
    // A thread takes 8 real values of k from each of 4 lines, which is whole 16-byte words whichever way they lie.
    static constexpr int parts = is_complex_v<T> ? 2 : 1, patch_lines = 4, run_length = 8, patch_k = run_length / parts;
    static constexpr int runs = Args::chunk / run_length;
    static_assert(Config::threads * patch_lines == runs * Args::tile_lines);
    using Run = Pack<f32, run_length>;

    // False if some value is not the sum of its pieces.
    static bool split_tile(const Args::Operand& operand, bool is_b, i64 entry, u32 tile, bool to_tf32) {
        const Matrix& from = operand.from;
        const u32 chunks = operand.chunks(), line_tiles = ceil_div(from.rows, Args::tile_lines),
                  thread = thread_index();
        // Blocks that run together read neighbouring memory.
        const u32 chunk = from.is_column_major() ? tile / line_tiles : tile % chunks;
        const u32 line_tile = from.is_column_major() ? tile % line_tiles : tile / chunks;
        const i64 first = i64{line_tile} * Args::tile_lines + thread / runs * patch_lines;
        T patch[patch_lines][patch_k];
        read(from, entry, first, (i64{chunk} * runs + thread % runs) * patch_k, patch);

        const int copies = is_b ? parts : 1;
        bool is_exact = true;
        ANYBLAS_UNROLL
        for (int i = 0; i < patch_lines * parts; ++i) {
            const int line = i / parts, copy = i % parts;
            if (first + line >= from.rows || copy >= copies) continue;
            T values[patch_k];
            ANYBLAS_UNROLL
            for (int j = 0; j < patch_k; ++j) {
                values[j] = conjugate_if(from.conjugate, patch[line][j]);
                if constexpr (parts == 2)
                    values[j] = copy == 1 ? T{values[j].im, values[j].re} : conjugate_if(is_b, values[j]);
            }
            const i64 place = ((entry * from.rows + first + line) * copies + copy) * chunks + chunk;
            auto* words = static_cast<Pack<u32, 4>*>(operand.to);
            if (parts == 1 && to_tf32) {
                write_tf32(words + (place * runs + thread % runs) * 2, __builtin_bit_cast(Run, values));
            } else {
                is_exact &= write_pieces(words + place * 3 * runs + thread % runs, __builtin_bit_cast(Run, values));
            }
        }
        return is_exact;
    }

    // Zeros beyond the matrix.
    static void read(const Matrix& from, i64 entry, i64 line, i64 k, T (&patch)[patch_lines][patch_k]) {
        constexpr int width = pack_width<T>;
        const T* corner = from.data.entry<T>(entry) + line * from.row_stride + k * from.col_stride;
        const bool is_whole = line + patch_lines <= from.rows && k + patch_k <= from.cols &&
                              is_pack_aligned<width>(corner, from.leading_dimension());
        ANYBLAS_UNROLL
        for (int i = 0; i < patch_lines * patch_k; ++i) patch[i / patch_k][i % patch_k] = T{};
        if (is_whole && from.is_column_major()) {
            ANYBLAS_UNROLL
            for (int i = 0; i < patch_lines * patch_k; i += width) {
                const auto pack = load_pack<width>(corner + i % patch_lines + i / patch_lines * from.col_stride);
                ANYBLAS_UNROLL
                for (int j = 0; j < width; ++j) patch[i % patch_lines + j][i / patch_lines] = pack.at[j];
            }
        } else if (is_whole) {
            ANYBLAS_UNROLL
            for (int i = 0; i < patch_lines * patch_k; i += width) {
                const auto pack = load_pack<width>(corner + i / patch_k * from.row_stride + i % patch_k);
                ANYBLAS_UNROLL
                for (int j = 0; j < width; ++j) patch[i / patch_k][i % patch_k + j] = pack.at[j];
            }
        } else {
            ANYBLAS_UNROLL
            for (int i = 0; i < patch_lines * patch_k; ++i) {
                const int down = i / patch_k, along = i % patch_k;
                if (line + down < from.rows && k + along < from.cols)
                    patch[down][along] = load(corner + down * from.row_stride + along * from.col_stride);
            }
        }
    }

    static void write_tf32(Pack<u32, 4>* to, const Run& run) {
        Pack<u32, 4> words[2];
        ANYBLAS_UNROLL
        for (int i = 0; i < run_length; ++i) words[i / 4].at[i % 4] = round_to_tf32(run.at[i]);
        store(to, words[0]);
        store(to + 1, words[1]);
    }

    // Something is left over from Inf, NaN, a value that rounds to Inf, and one whose last piece underflows.
    static bool write_pieces(Pack<u32, 4>* to, Run rest) {
        ANYBLAS_UNROLL
        for (int piece = 2; piece >= 0; --piece) {
            Pack<u32, 4> words;
            ANYBLAS_UNROLL
            for (int i = 0; i < run_length / 2; ++i) {
                words.at[i] = round_pair<bf16>(rest.at[2 * i], rest.at[2 * i + 1]);
                rest.at[2 * i] -= __builtin_bit_cast(f32, words.at[i] << 16);
                rest.at[2 * i + 1] -= __builtin_bit_cast(f32, words.at[i] & 0xffff0000);
            }
            store(to + piece * runs, words);
        }
        bool is_exact = true;
        ANYBLAS_UNROLL
        for (const f32 value : rest.at) is_exact &= value == 0;
        return is_exact;
    }
};

}  // namespace anyblas::gpu
