// The diagonal blocks of A multiply first. GEMM then adds the rectangles between them, a level of doubling sizes at
// a time. Blocks that are written out in full in scratch go to GEMM too, and may be as large as A itself.
#include "blas/structured_product.hpp"

#include "blas/diagonal_blocks.hpp"
#include "blas/gemm.hpp"
#include "blas/matrix_map.hpp"
#include "select/operations/level3.hpp"

namespace anyblas {
namespace {

// The host's kernel takes any order, and is fastest while A stays in the level 2 cache.
i64 leaf_order_of(const Context& context) { return context.is_host() ? 192 : DiagonalProductArgs::max_order; }

using Product = DiagonalProductArgs;

Product part(const Product& whole, const DiagonalBlocks& blocks) {
    return {whole.alpha,
            whole.a.with(blocks.of(whole.a.stored)),
            blocks.rows_of(whole.b),
            whole.beta,
            blocks.rows_of(whole.c),
            blocks.entries(whole.batch)};
}

void multiply_leaf(Context& context, const Product& product) {
    const Problem problem{.operation = &diagonal_product_operation(),
                          .types = Types::all(product.c.data.type),
                          .m = product.c.rows,
                          .n = product.c.cols,
                          .k = product.c.rows,
                          .batch = product.batch};
    context.launch(context.choose_without_scratch(problem), product);
}

void add_rectangle(Context& context, const Product& product, const Halves& halves) {
    const auto add = [&](const Matrix& rectangle, const DiagonalBlocks& from, const DiagonalBlocks& to) {
        gemm(context, product.alpha, rectangle, from.rows_of(product.b), Scalar::of(1), to.rows_of(product.c),
             product.batch);
    };
    add(halves.rectangle, halves.source, halves.target);
    if (product.a.mirror == Mirror::zeros) return;
    const Matrix mirrored = halves.rectangle.transposed();
    add(product.a.mirror == Mirror::hermitian ? mirrored.conjugated() : mirrored, halves.target, halves.source);
}

// The order of the blocks to write out. Only a GPU's GEMM skips the zeros of a triangular one, whose copy must stay
// cheap beside the product.
i64 expanded_order(Context& context, const Product& product) {
    constexpr i64 grain = 128, least = 256, most = 2560;
    const i64 order = product.a.order(), leaf_order = leaf_order_of(context);
    i64 size = order;
    if (product.a.mirror == Mirror::zeros) {
        if (context.is_host()) return leaf_order;
        size = round_up(ceil_div(order, ceil_div(order, min(max(product.b.cols, least), most))), grain);
    }
    size = min(size, order);
    while (size > leaf_order &&
           ScratchMatrix::bytes(product.c.data.type, size, size, product.batch) > context.scratch().available()) {
        size = half_of(size, leaf_order);
    }
    return size;
}

// False, with nothing done, if there is no room.
bool multiply_expanded_blocks(Context& context, const Product& product, i64 size) {
    const Type type = product.c.data.type;
    const i64 fitting = context.scratch().available() / ScratchMatrix::bytes(type, size, size, 1);
    const i64 most = product.batch > 1 ? 1 : min(product.a.order() / size, fitting);
    const ScratchMatrix scratch(context, type, size, size, most * product.batch);
    if (!scratch) return false;
    for_diagonal_blocks(product.a.stored, product.batch, size, most, [&](const DiagonalBlocks& blocks) {
        const auto [alpha, a, b, beta, c, batch] = part(product, blocks);
        const Matrix full = scratch.view().block(0, 0, blocks.size, blocks.size);
        copy_matrix(context, a, full, batch, alpha);
        const Fill zeros_outside = a.mirror == Mirror::zeros ? a.fill : Fill::full;
        gemm(context,
             {.alpha = alpha, .a = full, .b = b, .beta = beta, .c = c, .d = c, .batch = batch, .a_fill = zeros_outside},
             type);
    });
    return true;
}

void multiply(Context& context, const Product& product) {
    const Matrix& a = product.a.stored;
    const i64 leaf_order = leaf_order_of(context);
    i64 size = expanded_order(context, product);
    if (size <= leaf_order || !multiply_expanded_blocks(context, product, size)) {
        size = leaf_order;
        for_diagonal_blocks(a, product.batch, size,
                            [&](const DiagonalBlocks& blocks) { multiply_leaf(context, part(product, blocks)); });
    }
    for (; size < a.rows; size *= 2) {
        for_diagonal_blocks(a, product.batch, 2 * size, [&](const DiagonalBlocks& pairs) {
            const Product pair = part(product, pairs);
            if (pairs.size > size) add_rectangle(context, pair, Halves(pair.a, size));
        });
    }
}

// Rows of B are overwritten only when no other rows need them any more.
void multiply_in_place(Context& context, const Product& product) {
    if (product.a.order() <= leaf_order_of(context)) return multiply_leaf(context, product);
    const Halves halves(product.a, half_of(product.a.order(), DiagonalProductArgs::max_order));
    multiply_in_place(context, part(product, halves.target));
    add_rectangle(context, product, halves);
    multiply_in_place(context, part(product, halves.source));
}

// Copies B to scratch, a panel of columns at a time. False, with nothing done, if only a sliver would fit.
bool multiply_from_copy(Context& context, const Product& product) {
    constexpr i64 panel_grain = 128;
    const Matrix& b = product.b;
    // The copy keeps B's majorness, and leaves a quarter of the scratch for the blocks of A.
    const bool is_turned = !b.is_column_major();
    const i64 room = context.scratch().available() / 4 * 3;
    i64 cols = b.cols;
    while (ScratchMatrix::bytes(b.data.type, b.rows, cols, product.batch) > room) {
        if (cols <= panel_grain) return false;
        cols = half_of(cols, panel_grain);
    }
    const ScratchMatrix scratch(context, b.data.type, is_turned ? cols : b.rows, is_turned ? b.rows : cols,
                                product.batch);
    if (!scratch) return false;

    for (i64 first = 0; first < b.cols; first += cols) {
        const i64 width = min(cols, b.cols - first);
        Product panel = product;
        panel.b = (is_turned ? scratch.view().transposed() : scratch.view()).block(0, 0, b.rows, width);
        panel.c = product.c.block(0, first, b.rows, width);
        copy_matrix(context, {b.block(0, first, b.rows, width)}, panel.b, product.batch, product.alpha);
        multiply(context, panel);
    }
    return true;
}

// A copy lets a GPU run a whole level of the recursion in one launch.
void multiply_overlapping(Context& context, const Product& product) {
    if (context.is_host() || product.a.order() <= leaf_order_of(context) || !multiply_from_copy(context, product))
        multiply_in_place(context, product);
}

}  // namespace

void structured_product(Context& context, const Scalar& alpha, const Structured& a, const Matrix& b, const Scalar& beta,
                        const Matrix& c, i64 batch) {
    if (alpha.is_known(0)) return scale_matrix(context, beta, c, batch);
    context.run_or_repeat(multiply, {alpha, a, b, beta, c, batch});
}

void trmm(Context& context, const Scalar& alpha, const Structured& a, const Matrix& b, const Matrix& c, i64 batch) {
    // Two arrays of pointers may hold the same addresses, which the host cannot see.
    const bool may_overlap = b.data.base == c.data.base || b.data.indirect;
    if (!may_overlap || alpha.is_known(0)) return structured_product(context, alpha, a, b, Scalar::of(0), c, batch);
    context.run_or_repeat(multiply_overlapping, {alpha, a, b, Scalar::of(0), c, batch});
}

}  // namespace anyblas
