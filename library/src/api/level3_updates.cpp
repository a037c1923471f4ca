// The updates of one triangle of C: gemmt and the syrk family.
#include "api/checks.hpp"
#include "api/routines.hpp"
#include "args/structured.hpp"
#include "blas/gemm.hpp"
#include "blas/rank_2k.hpp"

namespace anyblas::api {
namespace {

// The transpose that a symmetric or Hermitian update cannot take; for real types the two are one.
bool has_wrong_transpose(const Call& call, Mirror mirror) {
    if (mirror == Mirror::hermitian) return call.trans_a == rocblas_operation_transpose;
    return call.trans_a == rocblas_operation_conjugate_transpose && is_complex(element_type(call.a.type));
}

// op(A) op(B) on one triangle of C.
struct TriangleUpdate {
    const Array& b;
    int trans_b;
    Mirror mirror = Mirror::zeros;  // for gemmt, whose result has no symmetry
    std::string_view ex_types;
    bool is_rank_2k = false;
};

rocblas_status update_triangle(Handle& handle, const Call& call, const TriangleUpdate& update) {
    if (!has_legal_enums(call) || (update.mirror != Mirror::zeros && has_wrong_transpose(call, update.mirror))) {
        return rocblas_status_invalid_value;
    }
    if (has_negative_size(call) || !holds_matrix(call, call.a, call.n, call.k, call.trans_a) ||
        !holds_matrix(call, update.b, call.k, call.n, update.trans_b) || !holds_matrix(call, call.c, call.n, call.n) ||
        !has_countable_work(call, call.n, call.n, call.k)) {
        return rocblas_status_invalid_size;
    }
    if (call.n == 0 || call.batch == 0) return rocblas_status_success;
    const auto [early, alpha, beta] =
        check_pointers(handle, call, {.inputs = {&call.a, &update.b}, .output = call.c, .has_terms = call.k > 0});
    if (early) return *early;
    if (call.is_ex && !are_types_among(call.a.type, call.c.type, call.compute_type, update.ex_types)) {
        return rocblas_status_not_implemented;
    }

    const Matrix c = matrix_of(call, call.c, call.n, call.n);
    const Gemm product{alpha,
                       matrix_of(call, call.a, call.n, call.k, call.trans_a),
                       matrix_of(call, update.b, call.k, call.n, update.trans_b),
                       beta,
                       c,
                       c,
                       call.batch,
                       fill_of(call),
                       update.mirror == Mirror::hermitian};
    if (update.is_rank_2k) {
        rank_2k_update(handle.context, product);
    } else {
        anyblas::gemm(handle.context, product, element_type(call.compute_type));
    }
    return rocblas_status_success;
}

// op(A) times the transpose of op(B).
TriangleUpdate symmetric(const Call& call, const Array& b, std::string_view ex_types = {}) {
    return {b, call.trans_a == rocblas_operation_none ? rocblas_operation_transpose : rocblas_operation_none,
            Mirror::symmetric, ex_types};
}

TriangleUpdate hermitian(const Call& call, const Array& b, std::string_view ex_types = {}) {
    return {b, call.trans_a == rocblas_operation_none ? rocblas_operation_conjugate_transpose : rocblas_operation_none,
            Mirror::hermitian, ex_types};
}

TriangleUpdate of_rank_2k(TriangleUpdate update) {
    update.is_rank_2k = true;
    return update;
}

}  // namespace

rocblas_status gemmt(Handle& handle, const Call& call) { return update_triangle(handle, call, {call.b, call.trans_b}); }

rocblas_status syrk(Handle& handle, const Call& call) {
    return update_triangle(handle, call, symmetric(call, call.a, "hhs hss bbs bss ssd sdd"));
}
rocblas_status herk(Handle& handle, const Call& call) {
    return update_triangle(handle, call, hermitian(call, call.a, "ccz czz"));
}

rocblas_status syrkx(Handle& handle, const Call& call) {
    return update_triangle(handle, call, symmetric(call, call.b));
}
rocblas_status herkx(Handle& handle, const Call& call) {
    return update_triangle(handle, call, hermitian(call, call.b));
}

rocblas_status syr2k(Handle& handle, const Call& call) {
    return update_triangle(handle, call, of_rank_2k(symmetric(call, call.b)));
}
rocblas_status her2k(Handle& handle, const Call& call) {
    return update_triangle(handle, call, of_rank_2k(hermitian(call, call.b)));
}

}  // namespace anyblas::api
