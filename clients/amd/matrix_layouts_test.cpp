// Compares the simulator's register layouts with those from AMD's Matrix Instruction Calculator 1.3.2.
#include "simulator/matrix_layouts.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdint>

namespace anyblas::simulator {
namespace {

// A line for each element of A, B and D, row by row.
std::string as_table(const MatrixLayout& layout) {
    std::string table = "matrix,row,col,lane,register,bit_offset\n";
    for (const char matrix : {'A', 'B', 'D'}) {
        const int cols = matrix == 'A' ? layout.depth : matrix_side;
        for (int i = 0; i < matrix_side * (matrix == 'D' ? matrix_side : layout.depth); ++i) {
            const int row = i / cols, col = i % cols;
            const Place at = matrix == 'A'   ? layout.input(row, col)
                             : matrix == 'B' ? layout.input(col, row)
                                             : layout.sum(row, col);
            for (int copy = 0; copy < (matrix != 'D' && layout.repeats_inputs() ? 2 : 1); ++copy) {
                table +=
                    fmt::format("{},{},{},{},{},{}\n", matrix, row, col, at.lane + 16 * copy, at.bit / 32, at.bit % 32);
            }
        }
    }
    return table;
}

uint64_t fnv1a(const std::string& text) {
    uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
    return hash;
}

TEST(matrix_layouts, match_amds_calculator) {
    // The digests are of the calculator's own tables. Its tables for bf16, and for later chips, repeat these.
    const struct {
        const char* instruction;
        MatrixLayout layout;
        uint64_t digest;
    } tables[] = {
        {"cdna1_v_mfma_f32_16x16x4f32", {MatrixLayout::mfma, 4, 32}, 0xdcdcd3a064815d72},
        {"cdna1_v_mfma_f32_16x16x8bf16", {MatrixLayout::mfma, 8, 16}, 0x5db1f8782037e1e0},
        {"cdna1_v_mfma_f32_16x16x16f16", {MatrixLayout::mfma, 16, 16}, 0x8604223cae95823a},
        {"cdna1_v_mfma_i32_16x16x16i8", {MatrixLayout::mfma, 16, 8}, 0x9db12330c6dc757c},
        {"cdna2_v_mfma_f64_16x16x4f64", {MatrixLayout::mfma, 4, 64}, 0xa9050e4db00e8b58},
        {"cdna3_v_mfma_i32_16x16x32_i8", {MatrixLayout::mfma, 32, 8}, 0xf09a189e6ccff95e},
        {"rdna3_v_wmma_f32_16x16x16_f16", {MatrixLayout::wmma_gfx11, 16, 16}, 0x2df0cecf87b53b00},
        {"rdna3_v_wmma_i32_16x16x16_iu8", {MatrixLayout::wmma_gfx11, 16, 8}, 0x4138badfe406cf68},
        {"rdna4_v_wmma_f32_16x16x16_f16", {MatrixLayout::wmma_gfx12, 16, 16}, 0xf4f53a32f1f68c72},
        {"rdna4_v_wmma_i32_16x16x16_iu8", {MatrixLayout::wmma_gfx12, 16, 8}, 0xc59f0a49f7fd3422},
    };
    for (const auto& [instruction, layout, digest] : tables) EXPECT_EQ(fnv1a(as_table(layout)), digest) << instruction;
}

}  // namespace
}  // namespace anyblas::simulator
