#include "blas/matrix_map.hpp"

#include "select/operations/level3.hpp"

namespace anyblas {
namespace {

i64 aligned_rows(Type type, i64 rows) { return round_up(rows, 16 / size_of(type)); }

}  // namespace

void map_matrix(Context& context, MatrixMapArgs args) {
    if (!args.c.is_column_major()) {
        args.a = args.a.transposed();
        args.b = args.b.transposed();
        args.c = args.c.transposed();
    }
    const Problem problem{.operation = &matrix_map_operation(),
                          .types = Types::all(args.c.data.type),
                          .m = args.c.rows,
                          .n = args.c.cols,
                          .batch = args.batch};
    context.launch(context.choose_without_scratch(problem), args);
}

void min_product(Context& context, const MinProductArgs& args) {
    const Problem problem{.operation = &min_product_operation(),
                          .types = Types::all(args.d.data.type),
                          .m = args.d.rows,
                          .n = args.d.cols,
                          .k = args.a.cols};
    context.launch(context.choose_without_scratch(problem), args);
}

i64 ScratchMatrix::bytes(Type type, i64 rows, i64 cols, i64 batch) {
    constexpr double beyond_any_device = 0x1p52;
    return static_cast<i64>(min(1.0 * size_of(type) * aligned_rows(type, rows) * cols * batch, beyond_any_device));
}

ScratchMatrix::ScratchMatrix(Context& context, Type type, i64 rows, i64 cols, i64 batch)
    : lease_(context.lease(bytes(type, rows, cols, batch))) {
    const i64 pitch = aligned_rows(type, rows);
    if (lease_) view_ = {{.base = lease_.data(), .stride = pitch * cols, .type = type}, rows, cols, 1, pitch};
}

}  // namespace anyblas
