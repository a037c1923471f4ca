#include "blas/rank_2k.hpp"

#include "blas/gemm.hpp"
#include "blas/matrix_map.hpp"

namespace anyblas {
namespace {

Matrix mirrored(const Gemm& product, const Matrix& matrix) {
    return product.real_diagonal ? matrix.transposed().conjugated() : matrix.transposed();
}

// A B + B' A' is [A B'] times [B' A]', and both are windows of [A B' A]. Copying that costs less than a second pass
// over C when k is short. False, with nothing done, where it does not pay or there is no room.
bool update_from_copies(Context& context, const Gemm& product) {
    constexpr i64 least_order = 1024, least_order_per_k = 12;
    const i64 n = product.n(), k = product.k();
    if (n < max(least_order, least_order_per_k * k)) return false;
    const ScratchMatrix scratch(context, product.d.data.type, n, 3 * k, product.batch);
    if (!scratch) return false;

    const Matrix& all = scratch.view();
    for (int third = 0; third < 3; ++third) {
        copy_matrix(context, {third == 1 ? mirrored(product, product.b) : product.a}, all.block(0, third * k, n, k),
                    product.batch, product.alpha);
    }
    Gemm joined = product;
    joined.a = all.block(0, 0, n, 2 * k);
    joined.b = mirrored(product, all.block(0, k, n, 2 * k));
    gemm(context, joined, product.d.data.type);
    return true;
}

bool update_in_one_pass(Context& context, const Gemm& product) {
    constexpr i64 least_tiled_order = 64;  // smaller products have kernels of their own
    const bool has_one_alpha = !product.real_diagonal || (!product.alpha.address && product.alpha.value.im == 0);
    if (context.is_host() || !has_one_alpha || product.n() < least_tiled_order) return false;
    return gemm_with_mirror(context, product) || update_from_copies(context, product);
}

}  // namespace

void rank_2k_update(Context& context, const Gemm& product) {
    const bool has_terms = !product.alpha.is_known(0);
    if (has_terms && update_in_one_pass(context, product)) return;
    gemm(context, product, product.d.data.type);
    if (!has_terms) return;

    Gemm second = product;
    second.alpha = product.real_diagonal ? product.alpha.conjugated() : product.alpha;
    second.a = mirrored(product, product.b);
    second.b = mirrored(product, product.a);
    second.beta = Scalar::of(1);
    gemm(context, second, product.d.data.type);
}

}  // namespace anyblas
