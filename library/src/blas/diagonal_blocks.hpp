// Cuts a square matrix into blocks along its diagonal. Those of a single matrix become a strided batch, so that a whole
// level of a recursion is one launch.
#pragma once

#include "args/structured.hpp"

namespace anyblas {

// Consecutive blocks of one size.
struct DiagonalBlocks {
    i64 first = 0, size = 0, count = 1;

    // The batch that runs them all; `batch` is that of the whole matrices.
    i64 entries(i64 batch) const { return count * batch; }
    // The blocks themselves, and the rows of another matrix that they multiply.
    Matrix of(const Matrix& square) const {
        return stepped(square.block(first, first, size, size), square.row_stride + square.col_stride);
    }
    Matrix rows_of(const Matrix& matrix) const {
        return stepped(matrix.block(first, 0, size, matrix.cols), matrix.row_stride);
    }

private:
    Matrix stepped(Matrix block, i64 stride_per_index) const {
        if (count > 1) block.data.stride = size * stride_per_index;
        return block;
    }
};

// Calls body(blocks) until all are covered, with at most `most` at a time. The last block may be smaller.
template <class Body>
void for_diagonal_blocks(const Matrix& square, i64 batch, i64 size, i64 most, Body body) {
    if (batch > 1 || square.data.indirect) most = 1;
    for (i64 first = 0; first < square.rows;) {
        const i64 left = square.rows - first;
        const DiagonalBlocks blocks{first, min(size, left), min(max<i64>(left / size, 1), most)};
        body(blocks);
        first += blocks.size * blocks.count;
    }
}

template <class Body>
void for_diagonal_blocks(const Matrix& square, i64 batch, i64 size, Body body) {
    for_diagonal_blocks(square, batch, size, square.rows, body);
}

// A stored triangle as two smaller ones and the rectangle between them, which takes `source`'s rows of a right-hand
// operand to `target`'s rows of the result.
struct Halves {
    Halves(const Structured& whole, i64 top)
        : source{whole.fill == Fill::lower ? 0 : top, whole.fill == Fill::lower ? top : whole.order() - top},
          target{whole.fill == Fill::lower ? top : 0, whole.order() - source.size},
          rectangle(whole.stored.block(target.first, source.first, target.size, source.size)) {}

    DiagonalBlocks source, target;
    Matrix rectangle;
};

// About half of `order`, and a multiple of `grain`, which is less than the order.
constexpr i64 half_of(i64 order, i64 grain) { return ceil_div(order, 2 * grain) * grain; }

}  // namespace anyblas
