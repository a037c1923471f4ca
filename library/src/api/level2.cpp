// Level 2: the checks, and each routine's storage and symmetry.
#include "blas/level2.hpp"

#include "api/checks.hpp"
#include "api/routines.hpp"

namespace anyblas::api {
namespace {

enum class Storage { general, general_band, triangle, triangle_band, packed };
enum class Symmetry { none, symmetric, hermitian };

i64 rows_of(const Call& call, Storage storage) {
    return storage == Storage::general || storage == Storage::general_band ? call.m : call.n;
}

bool holds_a(const Call& call, Storage storage) {
    if (storage == Storage::packed) {
        Array half = call.a;
        half.ld = call.n;
        return holds_matrix(call, half, call.n, call.n / 2 + 1);
    }
    if (storage == Storage::general || storage == Storage::triangle) {
        return call.a.ld >= 1 && holds_matrix(call, call.a, rows_of(call, storage), call.n);
    }
    // A band has k, or kl and ku; the rest are 0.
    const u64 beside_diagonal = static_cast<u64>(call.k) + call.kl + call.ku;
    return call.a.ld >= 1 && beside_diagonal < static_cast<u64>(call.a.ld) &&
           holds_matrix(call, call.a, static_cast<i64>(beside_diagonal) + 1, call.n);
}

// Enums, sizes and the empty problem.
std::optional<rocblas_status> check_shape(const Call& call, Storage storage, bool has_y, bool is_update = false) {
    if (!has_legal_enums(call)) return rocblas_status_invalid_value;
    if (has_negative_size(call) || call.x.ld == 0 || (has_y && call.y.ld == 0) || !holds_a(call, storage)) {
        return rocblas_status_invalid_size;
    }
    if (rows_of(call, storage) == 0 || call.n == 0 || call.batch == 0) return rocblas_status_success;
    // x is as long as a row of op(A), but in an update as long as a column.
    i64 x_size = call.n, y_size = rows_of(call, storage);
    if (is_update || call.trans_a != rocblas_operation_none) std::swap(x_size, y_size);
    if (!holds_vector(call, call.x, x_size) || (has_y && !holds_vector(call, call.y, y_size)))
        return rocblas_status_invalid_size;
    return std::nullopt;
}

StoredMatrix stored_a(const Call& call, Storage storage) {
    const Batch data = batch_of(call, call.a);
    const Fill fill = fill_of(call);
    const i64 n = call.n, ld = call.a.ld, below = fill == Fill::lower ? call.k : 0;
    switch (storage) {
        case Storage::general: return StoredMatrix::general(data, call.m, n, ld);
        case Storage::general_band: return StoredMatrix::banded(data, call.m, n, call.kl, call.ku, ld);
        case Storage::triangle: return StoredMatrix::triangle(data, fill, n, ld);
        case Storage::triangle_band: return StoredMatrix::banded(data, n, n, below, call.k - below, ld);
        default: return StoredMatrix::packed(data, fill, n);
    }
}

bool is_transposed(const Call& call) { return call.trans_a != rocblas_operation_none; }
bool is_conjugated(const Call& call) { return call.trans_a == rocblas_operation_conjugate_transpose; }

rocblas_status multiply(Handle& handle, const Call& call, Storage storage, Symmetry symmetry) {
    if (const auto early = check_shape(call, storage, true)) return *early;
    const auto [early, alpha, beta] = check_pointers(handle, call, {.inputs = {&call.a, &call.x}, .output = call.y});
    if (early) return *early;

    const StoredMatrix a = stored_a(call, storage);
    const bool transposed = is_transposed(call), hermitian = symmetry == Symmetry::hermitian;
    Matvec product{alpha,
                   a,
                   vector_of(call, call.x, transposed ? a.rows : a.cols),
                   beta,
                   vector_of(call, call.y, transposed ? a.cols : a.rows),
                   call.batch,
                   transposed ? MatvecLayout::transposed : MatvecLayout::plain,
                   is_conjugated(call) || hermitian};
    if (symmetry != Symmetry::none) {
        product.a = a.with_diagonal_apart(hermitian ? Diagonal::real : Diagonal::stored);
        product.layout = MatvecLayout::symmetric;
    }
    matvec(handle.context, product);
    return rocblas_status_success;
}

rocblas_status triangular(Handle& handle, const Call& call, Storage storage,
                          void (&routine)(Context&, const TriangularSystem&)) {
    if (const auto early = check_shape(call, storage, false)) return *early;
    if (!call.a.data || !call.x.data) return rocblas_status_invalid_pointer;
    const Diagonal diagonal = call.diag == rocblas_diagonal_unit ? Diagonal::unit : Diagonal::stored;
    routine(handle.context, {stored_a(call, storage).with_diagonal_apart(diagonal), vector_of(call, call.x, call.n),
                             call.batch, is_transposed(call), is_conjugated(call)});
    return rocblas_status_success;
}

// `hermitian` on a general matrix is gerc.
rocblas_status update(Handle& handle, const Call& call, Storage storage, Symmetry symmetry, int vectors) {
    if (const auto early = check_shape(call, storage, vectors == 2, /*is_update=*/true)) return *early;
    const Array& y = vectors == 2 ? call.y : call.x;
    const auto scalars = check_pointers(handle, call, {.inputs = {&call.x, &y}, .output = call.a, .fixed_beta = 1});
    if (scalars.early) return *scalars.early;

    const StoredMatrix a = stored_a(call, storage);
    const bool is_triangle = storage != Storage::general, conjugate = symmetry == Symmetry::hermitian;
    rank_update(handle.context, {scalars.alpha, vector_of(call, call.x, a.rows), vector_of(call, y, a.cols), a,
                                 call.batch, conjugate, is_triangle && vectors == 2, is_triangle && conjugate});
    return rocblas_status_success;
}

}  // namespace

using enum Storage;
using enum Symmetry;

rocblas_status gemv(Handle& handle, const Call& call) { return multiply(handle, call, general, none); }
rocblas_status gbmv(Handle& handle, const Call& call) { return multiply(handle, call, general_band, none); }
rocblas_status symv(Handle& handle, const Call& call) { return multiply(handle, call, triangle, symmetric); }
rocblas_status hemv(Handle& handle, const Call& call) { return multiply(handle, call, triangle, hermitian); }
rocblas_status sbmv(Handle& handle, const Call& call) { return multiply(handle, call, triangle_band, symmetric); }
rocblas_status hbmv(Handle& handle, const Call& call) { return multiply(handle, call, triangle_band, hermitian); }
rocblas_status spmv(Handle& handle, const Call& call) { return multiply(handle, call, packed, symmetric); }
rocblas_status hpmv(Handle& handle, const Call& call) { return multiply(handle, call, packed, hermitian); }

rocblas_status trmv(Handle& handle, const Call& call) { return triangular(handle, call, triangle, multiply_in_place); }
rocblas_status tbmv(Handle& handle, const Call& call) {
    return triangular(handle, call, triangle_band, multiply_in_place);
}
rocblas_status tpmv(Handle& handle, const Call& call) { return triangular(handle, call, packed, multiply_in_place); }
rocblas_status trsv(Handle& handle, const Call& call) { return triangular(handle, call, triangle, solve); }
rocblas_status tbsv(Handle& handle, const Call& call) { return triangular(handle, call, triangle_band, solve); }
rocblas_status tpsv(Handle& handle, const Call& call) { return triangular(handle, call, packed, solve); }

rocblas_status ger(Handle& handle, const Call& call) { return update(handle, call, general, none, 2); }
rocblas_status gerc(Handle& handle, const Call& call) { return update(handle, call, general, hermitian, 2); }
rocblas_status syr(Handle& handle, const Call& call) { return update(handle, call, triangle, symmetric, 1); }
rocblas_status her(Handle& handle, const Call& call) { return update(handle, call, triangle, hermitian, 1); }
rocblas_status spr(Handle& handle, const Call& call) { return update(handle, call, packed, symmetric, 1); }
rocblas_status hpr(Handle& handle, const Call& call) { return update(handle, call, packed, hermitian, 1); }
rocblas_status syr2(Handle& handle, const Call& call) { return update(handle, call, triangle, symmetric, 2); }
rocblas_status her2(Handle& handle, const Call& call) { return update(handle, call, triangle, hermitian, 2); }
rocblas_status spr2(Handle& handle, const Call& call) { return update(handle, call, packed, symmetric, 2); }
rocblas_status hpr2(Handle& handle, const Call& call) { return update(handle, call, packed, hermitian, 2); }

}  // namespace anyblas::api
