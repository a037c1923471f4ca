// The frame of the GEMMs whose instructions take several values of k at once. Shared memory keeps the inputs in their
// own type, in chunks that run along k, whichever way they run in global memory.
#pragma once

#include "generic/gemm_loader.hpp"
#include "generic/gemm_output.hpp"
#include "generic/gemm_schedule.hpp"
#include "primitives/amd_registers.hpp"

namespace anyblas::gpu {

// One plane for each chunk of k; in a plane, the rows' chunks lie side by side.
template <class T, int Outer, int Depth, int Chunk>
class ChunkedTile {
public:
    static_assert(Depth % Chunk == 0, "tile_k is too small for this type");

    static constexpr int chunk_bytes = Chunk * sizeof(T);

    // A row is given as a sum, so that a constant `offset` can go into the instruction. Unless `offset` is a multiple
    // of `round`, adding it must not carry past such a multiple.
    Bits<chunk_bytes> read(int plane, u32 first, u32 offset) const {
        return *reinterpret_cast<const Bits<chunk_bytes>*>(chunks_[plane][slot(first) + slot(offset)]);
    }

    template <class Loader>
    void fill(const Loader& loader) {
        constexpr int width = Loader::width, size = sizeof(T);
        using Word = typename Loader::Word;
        const auto along_k = [&](u32 outer, u32 k, const auto& line) {
            write<sizeof(Word)>(slot(outer), k, __builtin_bit_cast(Word, line));
        };
        if constexpr (size < 4) {
            constexpr int count = Loader::count, per_word = min(count, 4 / size);
            static_assert((count & (count - 1)) == 0, "a thread must load a power of two of each tile");
            const auto across_k = [&](u32 outer, u32 k, const Word(&lines)[count]) {
                ANYBLAS_UNROLL
                for (int i = 0; i < width; ++i) {
                    const auto transposed = [&](int word) {
                        u32 bits = 0;
                        ANYBLAS_UNROLL
                        for (int j = 0; j < per_word; ++j) {
                            bits |= u32{piece<size>(lines[word * per_word + j], i)} << (8 * size * j);
                        }
                        return bits;
                    };
                    write<count * size>(slot(outer) + slot(i), k, gather<count * size>(transposed));
                }
            };
            loader.deliver_stacked(across_k, along_k);
        } else {
            const auto along_outer = [&](u32 outer, u32 k, const Pack<T, width>& line) {
                ANYBLAS_UNROLL
                for (int i = 0; i < width; ++i) {
                    write<size>(slot(outer) + slot(i), k, __builtin_bit_cast(Bits<size>, line.at[i]));
                }
            };
            loader.deliver(along_outer, along_k);
        }
    }

private:
    // This many chunks go once round the 32 banks. A gap after each round spreads rows that are 2, 4 or 8 apart over
    // the banks, and a gap after each plane spreads the chunks of one row.
    static constexpr u32 round = 128 / chunk_bytes;
    static constexpr int planes = Depth / Chunk;
    static constexpr u32 slot(u32 row) { return row + row / round; }
    static constexpr int pitch = round_up(slot(Outer), round) + max<int>(1, round / planes);

    template <int Bytes>
    void write(u32 place, u32 k, Bits<Bytes> bits) {
        constexpr int bytes = min(Bytes, chunk_bytes);
        ANYBLAS_UNROLL
        for (int i = 0; i < Bytes / bytes; ++i) {
            *reinterpret_cast<Bits<bytes>*>(&chunks_[k / Chunk + i][place][k % Chunk]) = piece<bytes>(bits, i);
        }
    }

    alignas(16) T chunks_[planes][pitch][Chunk];
};

// An Engine multiplies two tiles into one thread's sums, which are `cols` columns of `runs` runs of `run_rows` rows:
//     Sum, chunk, run_rows, runs, cols
//     multiply(a, b)
//     place(run, col)      where a run starts in the tile
//     sum(run, col, i)
template <class Config, class Engine>
struct GemmChunked {
    using Args = GemmArgs;
    using Input = typename Config::Input;
    using Sum = typename Engine::Sum;
    static constexpr int tile_m = Config::tile_m, tile_n = Config::tile_n, tile_k = Config::tile_k;

    struct Shared {
        ChunkedTile<Input, tile_m, tile_k, Engine::chunk> a[2];
        ChunkedTile<Input, tile_n, tile_k, Engine::chunk> b[2];
        u32 flag;
    };

    static void run(const Args& args, Shared& shared) {
        const GemmWork work =
            find_work<Sum>(args.gemm, args.schedule, args.schedule.first_item + block_index(), tile_m, tile_n);
        if (!work.is_needed) return;
        Engine engine;
        if (work.depth > 0) accumulate(args.gemm, work, engine, shared);

        Sum sums[Engine::cols * column_sums];
        ANYBLAS_UNROLL
        for (int i = 0; i < Engine::cols * column_sums; ++i) {
            sums[i] = engine.sum(i % column_sums / run_rows, i / column_sums, i % run_rows);
        }
        if (!sum_shares<Config::threads>(args.schedule, work, sums, shared.flag)) return;
        const GemmOutput<typename Config::Output, Sum> output(args.gemm, work.entry, work.row, work.col, tile_m,
                                                              tile_n);
        output.template write_in_steps<run_rows, Engine::cols>(
            sums, [&](int col, int run) { return engine.place(run, col); });
    }

private:
    static constexpr int run_rows = Engine::run_rows, column_sums = Engine::runs * run_rows;

    // A thread loads enough neighbouring values of k to write whole words.
    template <int Outer, Major Majorness>
    using Loader = TileLoader<Input, Outer, tile_k, Config::threads, Majorness, max<int>(1, 4 / sizeof(Input))>;

    static void accumulate(const Gemm& gemm, const GemmWork& work, Engine& engine, Shared& shared) {
        using Operand = GemmOperand<Input>;
        Loader<tile_m, major_of_a(Config::layout)> a(Operand::a(gemm, work.entry), work.row, work.k_begin);
        Loader<tile_n, major_of_b(Config::layout)> b(Operand::b(gemm, work.entry), work.col, work.k_begin);
        const auto stage = [&](int buffer) {
            shared.a[buffer].fill(a);
            shared.b[buffer].fill(b);
        };
        double_buffer<tile_k>(a, b, work.depth, stage,
                              [&](int buffer) { engine.multiply(shared.a[buffer], shared.b[buffer]); });
    }
};

}  // namespace anyblas::gpu
