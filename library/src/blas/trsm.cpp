#include "blas/trsm.hpp"

#include "blas/diagonal_blocks.hpp"
#include "blas/gemm.hpp"
#include "blas/level2.hpp"
#include "blas/matrix_map.hpp"
#include "select/operations/level3.hpp"
#include "select/selector.hpp"

namespace anyblas {
namespace {

Matrix upside_down(const Matrix& matrix) {
    Matrix flipped = matrix.block(matrix.rows - 1, 0, matrix.rows, matrix.cols);
    flipped.row_stride = -matrix.row_stride;
    return flipped;
}

// With rows and columns both reversed, an upper triangle is a lower one.
Matrix reversed(const Matrix& matrix) { return upside_down(upside_down(matrix).transposed()).transposed(); }

void launch_solve(Context& context, Fill fill, TrsmArgs args) {
    if (fill == Fill::upper) {
        args.a = reversed(args.a);
        args.b = args.inverts ? reversed(args.b) : upside_down(args.b);
    }
    Problem problem{.operation = &trsm_operation(),
                    .types = Types::all(args.b.data.type),
                    .traits = args.inverts ? trsm_inverts : 0,
                    .m = args.b.rows,
                    .n = args.b.cols,
                    .k = args.b.rows / 2,
                    .batch = args.batch};
    Choice choice = context.choose_without_scratch(problem);
    if (choice.plan.split > 1) {
        args.counters = context.counters();
        problem.traits |= trsm_lacks_counters;
        if (!args.counters) choice = context.choose_without_scratch(problem);
    }
    context.launch(choice, args);
}

// The first operation on each row of B scales it by alpha, and later ones get 1. `needed` stays the caller's alpha.
void solve(Context& context, const Scalar& alpha, const Scalar& needed, const Structured& a, const Matrix& b, i64 batch,
           i64 leaf_order) {
    if (leaf_order > 0
            ? a.order() <= leaf_order
            : !is_trsm_worth_halving(context.selector().machine(), context.is_host(), a.order(), b.cols, batch)) {
        return launch_solve(context, a.fill,
                            {.alpha = alpha,
                             .a = a.stored,
                             .b = b,
                             .batch = batch,
                             .unit_diagonal = a.unit_diagonal,
                             .needed = needed});
    }
    // As few leaves as can be, of about one size.
    constexpr i64 gemm_tile = 128;
    const i64 grain = leaf_order > 0
                          ? min(round_up(ceil_div(a.order(), ceil_div(a.order(), leaf_order)), gemm_tile), leaf_order)
                          : gemm_tile;
    const auto [source, target, rectangle] = Halves(a, half_of(a.order(), grain));
    solve(context, alpha, needed, a.with(source.of(a.stored)), source.rows_of(b), batch, leaf_order);
    gemm(context, Scalar::of(-1), rectangle, source.rows_of(b), alpha, target.rows_of(b), batch);
    solve(context, Scalar::of(1), needed, a.with(target.of(a.stored)), target.rows_of(b), batch, leaf_order);
}

void solve_whole(Context& context, const StructuredCall& call) {
    solve(context, call.alpha, call.alpha, call.a, call.b, call.batch,
          trsm_leaf_order(context.selector().ranking(), call.b.data.type));
}

// On the host, packing A costs more than solving for a column or two. False for what trsv cannot express.
bool solve_as_vectors(Context& context, const Scalar& alpha, const Structured& a, const Matrix& b, i64 batch) {
    constexpr i64 most_columns = 2;
    const bool is_transposed = !a.stored.is_column_major();
    if (!context.is_host() || b.cols > most_columns || !alpha.is_known(1) || (a.stored.conjugate && !is_transposed))
        return false;
    const StoredMatrix triangle = StoredMatrix::triangle(a.stored.data, is_transposed ? transposed(a.fill) : a.fill,
                                                         a.order(), a.stored.leading_dimension())
                                      .with_diagonal_apart(a.unit_diagonal ? Diagonal::unit : Diagonal::stored);
    for (i64 col = 0; col < b.cols; ++col) {
        const Vector x{b.block(0, col, b.rows, 1).data, b.rows, b.row_stride};
        anyblas::solve(context, {triangle, x, batch, is_transposed, a.stored.conjugate});
    }
    return true;
}

// Between two triangles S and T, the rectangle R of the inverse is -T^-1 R S^-1. Large rectangles come first, while
// the triangles beside them are still A's.
void invert_in_place(Context& context, const Structured& a, i64 batch) {
    constexpr i64 leaf_order = TrsmArgs::max_inverted_order;
    i64 size = leaf_order;
    while (size < a.order()) size *= 2;
    for (; size > leaf_order; size /= 2) {
        for_diagonal_blocks(a.stored, batch, size, [&](const DiagonalBlocks& pairs) {
            if (pairs.size <= size / 2) return;
            const Matrix pair = pairs.of(a.stored);
            const auto [source, target, rectangle] = Halves(a.with(pair), size / 2);
            trsm(context, Scalar::of(-1), a.with(target.of(pair)), rectangle, pairs.entries(batch));
            trsm(context, Scalar::of(1), a.with(source.of(pair)).transposed(), rectangle.transposed(),
                 pairs.entries(batch));
        });
    }
    for_diagonal_blocks(a.stored, batch, leaf_order, [&](const DiagonalBlocks& blocks) {
        const Matrix block = blocks.of(a.stored);
        launch_solve(context, a.fill,
                     {.a = block,
                      .b = block,
                      .batch = blocks.entries(batch),
                      .unit_diagonal = a.unit_diagonal,
                      .inverts = true});
    });
}

}  // namespace

void trsm(Context& context, const Scalar& alpha, const Structured& a, const Matrix& b, i64 batch) {
    if (alpha.is_known(0)) return scale_matrix(context, alpha, b, batch);
    if (solve_as_vectors(context, alpha, a, b, batch)) return;
    context.run_or_repeat(solve_whole, {.alpha = alpha, .a = a, .b = b, .batch = batch});
}

void trtri(Context& context, const Structured& a, const Matrix& inverse, i64 batch) {
    if (a.stored.data.base != inverse.data.base) copy_matrix(context, a, inverse, batch);
    invert_in_place(context, a.with(inverse), batch);
}

}  // namespace anyblas
