// Where AMD's 16 x 16 matrix instructions keep each element of D = A B + C. Written from the element to its place, as
// AMD's Matrix Instruction Calculator lists them, and tested against its output; kernels share none of this.
#pragma once

namespace anyblas::simulator {

inline constexpr int matrix_side = 16;

struct Place {
    int lane;
    int bit;  // from the start of the operand's first register
};

struct MatrixLayout {
    enum Family { mfma, wmma_gfx11, wmma_gfx12 } family;
    int depth;
    int input_bits;

    // gfx11 wants every input a second time, 16 lanes further.
    constexpr bool repeats_inputs() const { return family == wmma_gfx11; }

    // Of A(index, k), and of B(k, index).
    constexpr Place input(int index, int k) const {
        switch (family) {
            case mfma: return {index + 16 * (k / (depth / 4)), k % (depth / 4) * input_bits};
            case wmma_gfx11: return {index, k * input_bits};
            default: {
                // The halves of the wave take turns, 64 bits at a time.
                const int turn = k * input_bits / 64;
                return {index + 16 * (turn % 2), turn / 2 * 64 + k * input_bits % 64};
            }
        }
    }

    // Of C(row, col) and D(row, col).
    constexpr Place sum(int row, int col) const {
        switch (family) {
            case mfma:
                if (input_bits == 64) return {col + 16 * (row % 4), row / 4 * 64};
                return {col + 16 * (row / 4), row % 4 * 32};
            case wmma_gfx11: return {col + 16 * (row % 2), row / 2 * 32};
            default: return {col + 16 * (row / 8), row % 8 * 32};
        }
    }
};

}  // namespace anyblas::simulator
