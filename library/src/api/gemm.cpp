// gemm and gemm_ex, and the listing of their solutions.
#include "blas/gemm.hpp"

#include <algorithm>

#include "api/checks.hpp"
#include "api/gemm_overrides.hpp"
#include "api/routines.hpp"

namespace anyblas::api {
namespace {

constexpr std::string_view gemm_ex_types = "sss hhs bbs ddd hss bss hhh qii ccc zzz";

// Returns the status of a call that ends at its checks; otherwise fills in `product`.
std::optional<rocblas_status> check_gemm(Handle& handle, const Call& call, Gemm& product) {
    const Array& output = call.is_ex ? call.d : call.c;
    if (!has_legal_enums(call)) return rocblas_status_invalid_value;
    if (has_negative_size(call) || !holds_matrix(call, call.a, call.m, call.k, call.trans_a) ||
        !holds_matrix(call, call.b, call.k, call.n, call.trans_b) || !holds_matrix(call, call.c, call.m, call.n) ||
        (call.is_ex && !holds_matrix(call, call.d, call.m, call.n)) ||
        !has_countable_work(call, call.m, call.n, call.k)) {
        return rocblas_status_invalid_size;
    }
    if (call.m == 0 || call.n == 0 || call.batch == 0) return rocblas_status_success;

    const auto [early, alpha, beta] = check_pointers(handle, call,
                                                     {.inputs = {&call.a, &call.b},
                                                      .output = output,
                                                      .has_terms = call.k > 0,
                                                      .addend = call.is_ex ? &call.c : nullptr});
    if (early) return early;
    if (call.is_ex) {
        if (call.c.data == call.d.data && call.c.ld != call.d.ld) return rocblas_status_invalid_size;
        if (call.c.data == call.d.data && call.c.type != call.d.type) return rocblas_status_invalid_value;
        if (call.a.type != call.b.type || call.c.type != call.d.type ||
            !are_types_among(call.a.type, call.c.type, call.compute_type, gemm_ex_types)) {
            return rocblas_status_not_implemented;
        }
    }

    const i64 k = alpha.is_known(0) ? 0 : call.k;
    product.alpha = alpha;
    product.a = matrix_of(call, call.a, call.m, k, call.trans_a);
    product.b = matrix_of(call, call.b, k, call.n, call.trans_b);
    product.beta = beta;
    product.c = matrix_of(call, beta.is_known(0) ? output : call.c, call.m, call.n);
    product.d = matrix_of(call, output, call.m, call.n);
    product.batch = call.batch;
    product.may_split = handle.fp32_mode == anyblas_fp32_split && real_type(product.a.data.type) == Type::f32;
    product.may_use_tf32 = handle.math_mode == rocblas_xf32_xdl_math_op && product.a.data.type == Type::f32;
    return std::nullopt;
}

// Chooses without computing, which rejects a bad index and answers a fitness query.
void score(Handle& handle, const Gemm& product, Type compute, int index) {
    std::vector<Decision> decisions;
    const Override recording(handle.context.decisions, &decisions);
    const DryRun run(handle.context);
    anyblas::gemm(handle.context, product, compute, index);
    if (!handle.fitness) return;
    *handle.fitness = 0;
    for (const Decision& decision : decisions) *handle.fitness -= decision.chosen.plan.microseconds;
}

rocblas_status store_list(const Handle& handle, const Call& call, const std::vector<int>& indices) {
    auto* list = static_cast<rocblas_int*>(call.result.data);
    auto& size = *static_cast<rocblas_int*>(call.param.data);
    if (handle.queried_size) return rocblas_status_success;
    if (list) {
        std::copy_n(indices.begin(), std::clamp<i64>(size, 0, std::ssize(indices)), list);
    } else {
        size = static_cast<rocblas_int>(indices.size());
    }
    return rocblas_status_success;
}

}  // namespace

rocblas_status gemm(Handle& handle, const Call& call) {
    Gemm product;
    if (const auto early = check_gemm(handle, call, product)) return *early;
    const Type compute = element_type(call.compute_type);
    const int index = call.algo == rocblas_gemm_algo_solution_index ? std::max(call.solution_index, 0) : 0;
    if (handle.fitness || (call.flags & rocblas_gemm_flags_check_solution_index) != 0) {
        score(handle, product, compute, index);
    } else if (!handle.gemm_overrides || index != 0 ||
               !run_overridden(*handle.gemm_overrides, handle.context, call, product)) {
        anyblas::gemm(handle.context, product, compute, index);
    }
    return rocblas_status_success;
}

rocblas_status gemm_ex_get_solutions(Handle& handle, const Call& call) {
    if (!call.param.data) return rocblas_status_invalid_pointer;
    Gemm product;
    if (const auto early = check_gemm(handle, call, product)) {
        return *early == rocblas_status_success ? store_list(handle, call, {}) : *early;
    }
    return store_list(handle, call, gemm_solutions(handle.context, product, element_type(call.compute_type)));
}

rocblas_status gemm_ex_get_solutions_by_type(Handle& handle, const Call& call) {
    if (!call.param.data) return rocblas_status_invalid_pointer;
    if (!are_types_among(call.a.type, call.c.type, call.compute_type, gemm_ex_types))
        return rocblas_status_not_implemented;
    const Types types{element_type(call.a.type), element_type(call.c.type), element_type(call.compute_type)};
    return store_list(handle, call, gemm_solutions(handle.context, types));
}

}  // namespace anyblas::api
