// GEMM on AMD's matrix cores, MFMA or WMMA. Each wave keeps wave_m by wave_n sums, as blocks of 16 by 16.
#pragma once

#include "amd/gemm_chunked.hpp"
#include "primitives/amd_matrix.hpp"

namespace anyblas::gpu {

// One lane's share of a block of sums.
template <class Input>
struct MatrixBlock {
    using Instruction = MatrixInstruction<Input>;
    using Sum = typename Instruction::Sum;
    using Operand = typename Instruction::Operand;

    void add(Operand a, Operand b) { sums = Instruction::run(a, b, sums); }
    Sum operator[](int i) const { return sums[i]; }

    typename Instruction::Sums sums = {};
};

// Four real products.
template <class R>
struct MatrixBlock<Complex<R>> {
    using Instruction = MatrixInstruction<R>;
    using Sum = Complex<R>;
    using Operand = Bits<sizeof(Sum)>;

    void add(Operand a, Operand b) {
        const auto a_re = piece<sizeof(R)>(a, 0), a_im = piece<sizeof(R)>(a, 1);
        const auto b_re = piece<sizeof(R)>(b, 0), b_im = piece<sizeof(R)>(b, 1);
        re.add(a_re, b_re);
        im.add(a_re, b_im);
        re.add(as<u32>(-as<R>(a_im)), b_im);
        im.add(a_im, b_re);
    }
    Sum operator[](int i) const { return {re[i], im[i]}; }

    MatrixBlock<R> re, im;
};

template <class Config>
class MatrixEngine {
    using Input = typename Config::Input;
    using Block = MatrixBlock<Input>;
    using Instruction = typename Block::Instruction;
    static constexpr int wave_m = Config::wave_m, wave_n = Config::wave_n, inputs = Instruction::inputs;

public:
    using Sum = typename Block::Sum;
    static constexpr int chunk = pack_width<Input>, run_rows = sums_per_lane;
    static constexpr int runs = wave_m / matrix_side, cols = wave_n / matrix_side;

    template <class TileA, class TileB>
    void multiply(const TileA& a, const TileB& b) {
        ANYBLAS_UNROLL
        for (int step = 0; step < Config::tile_k / step_depth; ++step) {
            const int plane = (step * input_groups + group() % input_groups) * (lane_depth / chunk);
            Fragment from_a[runs], from_b[cols];
            ANYBLAS_UNROLL
            for (int i = 0; i < runs; ++i) from_a[i] = read(a, plane, first_row() + row_of_lane(), i);
            ANYBLAS_UNROLL
            for (int j = 0; j < cols; ++j) from_b[j] = read(b, plane, first_col() + member(), j);
            // Innermost over blocks, so that an instruction does not wait for the one before it.
            ANYBLAS_UNROLL
            for (int part = 0; part < lane_depth / inputs; ++part) {
                constexpr int bytes = inputs * sizeof(Input);
                ANYBLAS_UNROLL
                for (int block = 0; block < cols * runs; ++block) {
                    const int i = block % runs, j = block / runs;
                    blocks_[j][i].add(piece<bytes>(from_a[i], part), piece<bytes>(from_b[j], part));
                }
            }
        }
    }

    static TilePlace place(int run, int col) {
        return {first_row() + run * matrix_side + group() * run_rows, first_col() + col * matrix_side + member()};
    }
    Sum sum(int run, int col, int i) const { return blocks_[col][run][i]; }

private:
    // A lane reads whole chunks, which may feed several instructions.
    static constexpr int lane_depth = max(chunk, inputs), step_depth = lane_depth * input_groups;
    using Fragment = Bits<lane_depth * sizeof(Input)>;

    static constexpr u32 waves_m = Config::tile_m / wave_m;
    static_assert(wave_m % matrix_side == 0 && wave_n % matrix_side == 0, "wave_m and wave_n must be multiples of 16");
    static_assert(Config::tile_m * Config::tile_n * wave_size == wave_m * wave_n * Config::threads,
                  "threads must be one wave for each wave_m by wave_n part of the tile");
    static_assert(Config::tile_k % step_depth == 0, "tile_k is too small for this type");

    static int first_row() { return u32(thread_index()) / wave_size % waves_m * wave_m; }
    static int first_col() { return u32(thread_index()) / wave_size / waves_m * wave_n; }
    static int group() { return u32(thread_index()) / matrix_side % lane_groups; }
    static int member() { return u32(thread_index()) % matrix_side; }

    // Where the instruction interleaves its rows, A's are dealt out in the opposite order. A lane's sums are then
    // always neighbours in D, and are stored as one.
    static int row_of_lane() {
        return Instruction::interleaved ? member() % lane_groups * run_rows + member() / lane_groups : member();
    }

    template <class Tile>
    static Fragment read(const Tile& tile, int plane, int first, int block) {
        const auto low = tile.read(plane, first, block * matrix_side);
        if constexpr (lane_depth == chunk) {
            return low;
        } else {
            return __builtin_shufflevector(low, tile.read(plane + 1, first, block * matrix_side), 0, 1, 2, 3, 4, 5, 6,
                                           7);
        }
    }

    Block blocks_[cols][runs];
};

template <class Config>
using GemmMatrix = GemmChunked<Config, MatrixEngine<Config>>;

}  // namespace anyblas::gpu
