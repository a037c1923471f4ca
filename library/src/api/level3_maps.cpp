// geam, geam_ex and dgmm.
#include "api/checks.hpp"
#include "api/routines.hpp"
#include "blas/matrix_map.hpp"

namespace anyblas::api {
namespace {

// An output may be an input only element for element.
bool overlaps_badly(const Array& output, const Array& input, int operation = rocblas_operation_none) {
    return output.data && output.data == input.data && (output.ld != input.ld || operation != rocblas_operation_none);
}

}  // namespace

rocblas_status geam(Handle& handle, const Call& call) {
    const i64 m = call.m, n = call.n;
    if (!has_legal_enums(call)) return rocblas_status_invalid_value;
    if (has_negative_size(call) || !holds_matrix(call, call.a, m, n, call.trans_a) ||
        !holds_matrix(call, call.b, m, n, call.trans_b) || !holds_matrix(call, call.c, m, n) ||
        overlaps_badly(call.c, call.a, call.trans_a) || overlaps_badly(call.c, call.b, call.trans_b)) {
        return rocblas_status_invalid_size;
    }
    if (m == 0 || n == 0 || call.batch == 0) return rocblas_status_success;
    const auto [early, alpha, beta] =
        check_pointers(handle, call, {.inputs = {&call.a}, .output = call.c, .addend = &call.b});
    if (early) return *early;
    map_matrix(handle.context, {alpha,
                                {matrix_of(call, call.a, m, n, call.trans_a)},
                                beta,
                                matrix_of(call, call.b, m, n, call.trans_b),
                                matrix_of(call, call.c, m, n),
                                call.batch});
    return rocblas_status_success;
}

rocblas_status geam_ex(Handle& handle, const Call& call) {
    const i64 m = call.m, n = call.n, k = call.k;
    const int type = call.compute_type;
    if (!are_types_among(type, type, type, "hhh sss ddd")) return rocblas_status_not_implemented;
    const bool is_min_plus = call.geam_operation == rocblas_geam_ex_operation_min_plus;
    if (!has_legal_enums(call) || call.trans_a == rocblas_operation_conjugate_transpose ||
        call.trans_b == rocblas_operation_conjugate_transpose ||
        (!is_min_plus && call.geam_operation != rocblas_geam_ex_operation_plus_min)) {
        return rocblas_status_invalid_value;
    }
    if (has_negative_size(call) || !holds_matrix(call, call.a, m, k, call.trans_a) ||
        !holds_matrix(call, call.b, k, n, call.trans_b) || !holds_matrix(call, call.c, m, n) ||
        !holds_matrix(call, call.d, m, n) || overlaps_badly(call.d, call.c) || !has_countable_work(call, m, n, k)) {
        return rocblas_status_invalid_size;
    }
    if (m == 0 || n == 0) return rocblas_status_success;
    const auto [early, alpha, beta] = check_pointers(
        handle, call, {.inputs = {&call.a, &call.b}, .output = call.d, .has_terms = k > 0, .addend = &call.c});
    if (early) return *early;
    if (call.a.type != type || call.b.type != type || call.c.type != type || call.d.type != type)
        return rocblas_status_not_implemented;
    min_product(handle.context,
                {alpha, matrix_of(call, call.a, m, k, call.trans_a), matrix_of(call, call.b, k, n, call.trans_b), beta,
                 matrix_of(call, call.c, m, n), matrix_of(call, call.d, m, n), is_min_plus});
    return rocblas_status_success;
}

rocblas_status dgmm(Handle& handle, const Call& call) {
    const i64 m = call.m, n = call.n;
    if (!has_legal_enums(call)) return rocblas_status_invalid_value;
    if (has_negative_size(call) || !holds_matrix(call, call.a, m, n) || !holds_matrix(call, call.c, m, n))
        return rocblas_status_invalid_size;
    if (m == 0 || n == 0 || call.batch == 0) return rocblas_status_success;
    const bool is_left = call.side == rocblas_side_left;
    if (!holds_vector(call, call.x, is_left ? m : n)) return rocblas_status_invalid_size;
    if (!call.a.data || !call.x.data || !call.c.data) return rocblas_status_invalid_pointer;

    const Vector x = vector_of(call, call.x, is_left ? m : n);
    const Matrix factors{x.data, m, n, is_left ? x.increment : 0, is_left ? 0 : x.increment};
    map_matrix(handle.context, {.alpha = Scalar::of(1),
                                .a = {matrix_of(call, call.a, m, n)},
                                .beta = Scalar::of(1),
                                .b = factors,
                                .c = matrix_of(call, call.c, m, n),
                                .batch = call.batch,
                                .multiplies = true});
    return rocblas_status_success;
}

}  // namespace anyblas::api
