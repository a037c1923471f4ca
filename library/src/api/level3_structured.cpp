// The routines whose A is symmetric, Hermitian or triangular: symm, hemm, trmm, trsm and trtri.
#include <algorithm>

#include "api/checks.hpp"
#include "api/routines.hpp"
#include "blas/structured_product.hpp"
#include "blas/trsm.hpp"

namespace anyblas::api {
namespace {

bool is_left(const Call& call) { return call.side == rocblas_side_left; }
i64 order_of_a(const Call& call) { return is_left(call) ? call.m : call.n; }

// Every check before those of the pointers. `others` are the m by n operands.
std::optional<rocblas_status> check_shapes(const Call& call, std::initializer_list<const Array*> others) {
    if (!has_legal_enums(call)) return rocblas_status_invalid_value;
    if (has_negative_size(call) || !holds_matrix(call, call.a, order_of_a(call), order_of_a(call)) ||
        !has_countable_work(call, call.m, call.n, order_of_a(call)) ||
        !std::ranges::all_of(others, [&](const Array* other) { return holds_matrix(call, *other, call.m, call.n); })) {
        return rocblas_status_invalid_size;
    }
    if (call.m == 0 || call.n == 0 || call.batch == 0) return rocblas_status_success;
    return std::nullopt;
}

// op(A)
Structured structured_a(const Call& call, i64 order, Mirror mirror = Mirror::zeros) {
    return {matrix_of(call, call.a, order, order, call.trans_a),
            call.trans_a == rocblas_operation_none ? fill_of(call) : transposed(fill_of(call)), mirror,
            call.diag == rocblas_diagonal_unit};
}

// Routines multiply from the left only, so for the right side every operand is transposed.
Structured left_a(const Call& call, Mirror mirror = Mirror::zeros) {
    const Structured a = structured_a(call, order_of_a(call), mirror);
    return is_left(call) ? a : a.transposed();
}
Matrix beside_a(const Call& call, const Array& array) {
    const Matrix matrix = matrix_of(call, array, call.m, call.n);
    return is_left(call) ? matrix : matrix.transposed();
}

rocblas_status multiply_mirrored(Handle& handle, const Call& call, Mirror mirror) {
    if (const auto early = check_shapes(call, {&call.b, &call.c})) return *early;
    const auto [early, alpha, beta] = check_pointers(handle, call, {.inputs = {&call.a, &call.b}, .output = call.c});
    if (early) return *early;
    structured_product(handle.context, alpha, left_a(call, mirror), beside_a(call, call.b), beta,
                       beside_a(call, call.c), call.batch);
    return rocblas_status_success;
}

}  // namespace

rocblas_status symm(Handle& handle, const Call& call) { return multiply_mirrored(handle, call, Mirror::symmetric); }
rocblas_status hemm(Handle& handle, const Call& call) { return multiply_mirrored(handle, call, Mirror::hermitian); }

rocblas_status trmm(Handle& handle, const Call& call) {
    if (const auto early = check_shapes(call, {&call.b, &call.c})) return *early;
    const auto [early, alpha, beta] =
        check_pointers(handle, call, {.inputs = {&call.a, &call.b}, .output = call.c, .fixed_beta = 0});
    if (early) return *early;
    if (call.b.data == call.c.data && call.b.ld != call.c.ld) return rocblas_status_invalid_value;
    anyblas::trmm(handle.context, alpha, left_a(call), beside_a(call, call.b), beside_a(call, call.c), call.batch);
    return rocblas_status_success;
}

// trsm_ex's invA is not used: substitution is more accurate, and needs no more launches.
rocblas_status trsm(Handle& handle, const Call& call) {
    if (const auto early = check_shapes(call, {&call.b})) return *early;
    const auto [early, alpha, beta] =
        check_pointers(handle, call, {.inputs = {&call.a}, .output = call.b, .fixed_beta = 0});
    if (early) return *early;
    anyblas::trsm(handle.context, alpha, left_a(call), beside_a(call, call.b), call.batch);
    return rocblas_status_success;
}

rocblas_status trtri(Handle& handle, const Call& call) {
    if (!has_legal_enums(call)) return rocblas_status_invalid_value;
    if (has_negative_size(call) || !holds_matrix(call, call.a, call.n, call.n) ||
        !holds_matrix(call, call.inverse, call.n, call.n) || !has_countable_work(call, call.n, call.n, call.n)) {
        return rocblas_status_invalid_size;
    }
    if (call.n == 0 || call.batch == 0) return rocblas_status_success;
    if (!call.a.data || !call.inverse.data) return rocblas_status_invalid_pointer;
    if (call.a.data == call.inverse.data && call.a.ld != call.inverse.ld) return rocblas_status_invalid_size;
    anyblas::trtri(handle.context, structured_a(call, call.n), matrix_of(call, call.inverse, call.n, call.n),
                   call.batch);
    return rocblas_status_success;
}

}  // namespace anyblas::api
