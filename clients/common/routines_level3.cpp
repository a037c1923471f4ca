#include "common/nonlinear.hpp"
#include "common/routines.hpp"

namespace anyblas::clients {
namespace {

using enum Structure;

bool is_left(const Call& call) { return call.side == rocblas_side_left; }
i64 order_of_a(const Call& call) { return is_left(call) ? call.m : call.n; }
Term on_side(const Call& call, Factor a, Factor b) { return is_left(call) ? a * b : b * a; }
void count_products(Model& model, double multiply_adds) { model.count(2 * multiply_adds, 8 * multiply_adds); }

void gemm(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.m, call.k, call.trans_a);
    const Factor b = model.matrix(&Call::b, call.k, call.n, call.trans_b);
    const Factor c = model.matrix(&Call::c, call.m, call.n);
    const Factor d = call.is_ex ? model.output(&Call::d, c) : c;
    model.expect(after(d), {model.alpha() * a * b, model.beta() * c});
    count_products(model, 1.0 * call.m * call.n * std::max<i64>(call.k, 1));
}

void gemmt(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.n, call.k, call.trans_a);
    const Factor b = model.matrix(&Call::b, call.k, call.n, call.trans_b);
    const Factor c = model.triangle(&Call::c, call.n, symmetric);
    model.expect(after(c), {model.alpha() * a * b, model.beta() * c});
    count_products(model, call.k * triangle_size(call.n));
}

template <Structure structure>
void symm(const Call& call, Model& model) {
    const Factor a = model.triangle(&Call::a, order_of_a(call), structure);
    const Factor b = model.matrix(&Call::b, call.m, call.n), c = model.matrix(&Call::c, call.m, call.n);
    model.expect(after(c), {model.alpha() * on_side(call, a, b), model.beta() * c});
    count_products(model, 1.0 * call.m * call.n * order_of_a(call));
}

template <Structure structure>
void syrk(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.n, call.k, call.trans_a);
    const Factor c = model.triangle(&Call::c, call.n, structure);
    model.expect(after(c), {model.alpha() * a * mirror(a, structure), model.beta() * c});
    count_products(model, 0.5 * call.n * call.n * call.k);
}

template <Structure structure>
void syrkx(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.n, call.k, call.trans_a);
    const Factor b = model.matrix(&Call::b, call.n, call.k, call.trans_a);
    const Factor c = model.triangle(&Call::c, call.n, structure);
    model.expect(after(c), {model.alpha() * a * mirror(b, structure), model.beta() * c});
    count_products(model, call.k * (structure == hermitian ? 0.5 * call.n * call.n : triangle_size(call.n)));
}

template <Structure structure>
void syr2k(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.n, call.k, call.trans_a);
    const Factor b = model.matrix(&Call::b, call.n, call.k, call.trans_a);
    const Factor c = model.triangle(&Call::c, call.n, structure);
    const Value alpha = model.alpha(), other = structure == hermitian ? std::conj(alpha) : alpha;
    model.expect(after(c), {alpha * a * mirror(b, structure), other * b * mirror(a, structure), model.beta() * c});
    count_products(model, 1.0 * call.n * call.n * call.k);
}

void trmm(const Call& call, Model& model) {
    const Factor a = model.triangle(&Call::a, order_of_a(call), triangular).op(call.trans_a);
    const Factor b = model.matrix(&Call::b, call.m, call.n), c = model.output(&Call::c, b);
    model.expect(after(c), {model.alpha() * on_side(call, a, b)});
    count_products(model, 0.5 * call.m * call.n * order_of_a(call));
}

// trsm_ex's invA is left null.
void trsm(const Call& call, Model& model) {
    const Factor a = model.triangle(&Call::a, order_of_a(call), triangular).op(call.trans_a);
    const Factor b = model.matrix(&Call::b, call.m, call.n);
    model.expect(on_side(call, a, after(b)), {model.alpha() * b});
    count_products(model, 0.5 * call.m * call.n * order_of_a(call));
}

void trtri(const Call& call, Model& model) {
    const Factor a = model.triangle(&Call::a, call.n, triangular);
    const Factor inverse =
        model.source.in_place ? model.output(&Call::inverse, a) : model.matrix(&Call::inverse, call.n, call.n);
    model.expect(a * after(inverse), {Factor{}});
    const double cube = 1.0 * call.n * call.n * call.n;
    model.count(cube / 3, 8 * cube / 3);
}

void geam(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.m, call.n, call.trans_a);
    const Factor b = model.matrix(&Call::b, call.m, call.n, call.trans_b), c = model.output(&Call::c, a);
    model.expect(after(c), {model.alpha() * a, model.beta() * b});
    model.count(3.0 * call.m * call.n, 14.0 * call.m * call.n);
}

void geam_ex(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.m, call.k, call.trans_a);
    const Factor b = model.matrix(&Call::b, call.k, call.n, call.trans_b);
    const Factor c = model.matrix(&Call::c, call.m, call.n), d = model.output(&Call::d, c);
    std::vector<Factor> read;
    if (model.alpha() != 0.0 && call.k > 0) read = {a, b};
    if (model.beta() != 0.0) read.push_back(c);
    model.expect(check_geam_ex, read, {d});
    count_products(model, 1.0 * call.m * call.n * call.k);
}

void dgmm(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.m, call.n), x = model.vector(&Call::x, order_of_a(call));
    model.expect(after(model.output(&Call::c, a)), {on_side(call, x.diagonal(), a)});
    model.count(1.0 * call.m * call.n, 6.0 * call.m * call.n);
}

constexpr std::string_view symm_columns = "side,uplo,M,N,alpha,lda,ldb,beta,ldc";
constexpr std::string_view syrk_columns = "uplo,transA,N,K,alpha,lda,beta,ldc";
constexpr std::string_view syr2k_columns = "uplo,transA,N,K,alpha,lda,ldb,beta,ldc";

constexpr Routine routines[] = {
    {"gemm", gemm, "transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,ldd", 3},
    {"gemmt", gemmt, "uplo,transA,transB,N,K,alpha,lda,ldb,beta,ldc", 3},
    {"symm", symm<symmetric>, symm_columns, 3},
    {"hemm", symm<hermitian>, symm_columns, 3},
    {"syrk", syrk<symmetric>, syrk_columns, 3},
    {"herk", syrk<hermitian>, syrk_columns, 3},
    {"syrkx", syrkx<symmetric>, syr2k_columns, 3},
    {"herkx", syrkx<hermitian>, syr2k_columns, 3},
    {"syr2k", syr2k<symmetric>, syr2k_columns, 3},
    {"her2k", syr2k<hermitian>, syr2k_columns, 3},
    {"trmm", trmm, "side,uplo,transA,diag,M,N,alpha,lda,ldb,ldc,outofplace", 3},
    {"trsm", trsm, "side,uplo,transA,diag,M,N,alpha,lda,ldb", 3},
    {"trtri", trtri, "uplo,diag,N,lda", 3},
    {"geam", geam, "transA,transB,M,N,alpha,lda,beta,ldb,ldc", 3},
    {"geam_ex", geam_ex, "transA,transB,M,N,K,alpha,lda,ldb,beta,ldc,ldd", 3},
    {"dgmm", dgmm, "side,M,N,lda,incx,ldc", 3},
};

}  // namespace

std::span<const Routine> level3_routines() { return routines; }

}  // namespace anyblas::clients
