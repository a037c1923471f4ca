// What Hopper's GEMM kernels are given.
#pragma once

#include "args/gemm.hpp"

namespace anyblas {

// The CUDA driver's opaque description of a matrix to Hopper's copy engine.
struct alignas(64) TensorMap {
    u64 opaque[16];
};

// The layout in which wgmma reads a product: it can transpose only 16-bit operands.
constexpr GemmLayout wgmma_layout(GemmLayout given, Type input) { return size_of(input) == 2 ? given : GemmLayout::tn; }

struct TensorGemmArgs {
    // The copy engine's coordinates are 32-bit, and count 4-byte words in wider elements.
    static constexpr i64 longest_side = (i64{1} << 29) - 1024;
    static constexpr int d_box_cols = 32;

    TensorMap a, b, d;
    Gemm gemm;
    GemmSchedule schedule;
    bool has_a_map = false, has_b_map = false, has_d_map = false;
    // Sign bits for the four parts of a complex A in nvidia/gemm_dmma.hpp; the first is 0.
    u64 signs[4] = {};
};

// Copies a product's operands into scratch, where every line starts on 16 bytes. Skips entries whose alpha is 0.
struct RepackArgs {
    static constexpr int tile_bytes = 128, tile_lines = 128;

    struct Operand {
        Matrix from, to;  // `from` is column-major; `to` is row-major only for 8-bit elements
        i64 batch = 0;

        i64 tiles() const {
            return ceil_div(from.rows * size_of(from.data.type), tile_bytes) * ceil_div(from.cols, tile_lines) * batch;
        }
    };
    Scalar alpha;
    Operand operands[2];
};

}  // namespace anyblas
