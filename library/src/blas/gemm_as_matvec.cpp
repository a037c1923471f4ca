#include "blas/gemm_as_matvec.hpp"

#include "blas/gemm.hpp"

namespace anyblas {
namespace {

// Narrower types stay on the tensor cores, which are never the limit.
bool has_matvec_types(Type input, Type output, Type compute) {
    return size_of(input) >= 4 && input == output && input == compute;
}

Vector column_of(const Matrix& matrix) { return {matrix.data, matrix.rows, matrix.row_stride}; }

}  // namespace

std::optional<Matvec> as_matvec(const Gemm& product, Type compute) {
    const Type input = product.a.data.type;
    if (product.fill != Fill::full || product.real_diagonal || product.adds_mirror || product.k() == 0 ||
        !has_matvec_types(input, product.d.data.type, compute) || !(product.beta.is_known(0) || is_in_place(product)))
        return std::nullopt;

    const bool is_column = product.n() == 1;
    const Matrix a = is_column ? product.a : product.b.transposed(), x = is_column ? product.b : product.a.transposed();
    const bool is_transposed = !a.is_column_major();
    if (is_complex(input) && (x.conjugate || (a.conjugate && !is_transposed))) return std::nullopt;
    const Matrix stored = is_transposed ? a.transposed() : a;
    return Matvec{.alpha = product.alpha,
                  .a = StoredMatrix::general(stored.data, stored.rows, stored.cols, stored.col_stride),
                  .x = column_of(x),
                  .beta = product.beta,
                  .y = column_of(is_column ? product.d : product.d.transposed()),
                  .batch = product.batch,
                  .layout = is_transposed ? MatvecLayout::transposed : MatvecLayout::plain,
                  .conjugate = is_complex(input) && a.conjugate};
}

}  // namespace anyblas
