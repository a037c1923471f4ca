#include "common/routines.hpp"

namespace anyblas::clients {
namespace {

using enum Structure;
using enum Storage;

// Elements off the diagonal of a symmetric band.
double band_size(const Call& call) {
    const double width = static_cast<double>(std::min(call.k, call.n));
    return 2 * width * call.n - width * (width + 1);
}

void expect_matvec(Model& model, Factor a) {
    // An empty matrix leaves y as it is, whatever beta is.
    const bool is_empty = model.rows(a) == 0 || model.cols(a) == 0;
    const Factor x = model.vector(&Call::x, model.cols(a)), y = model.vector(&Call::y, model.rows(a));
    const Value alpha = model.alpha(), beta = model.beta();
    model.expect(after(y), {alpha * a * x, (is_empty ? 1 : beta) * y});
}

void gemv(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.m, call.n).op(call.trans_a);
    expect_matvec(model, a);
    const double area = 1.0 * call.m * call.n;
    model.count(2 * area + 2 * model.rows(a), 8 * area + 6 * model.rows(a), area + 2 * model.cols(a));
}

void gbmv(const Call& call, Model& model) {
    const Factor a = model.band(&Call::a, call.m, call.n, call.kl, call.ku).op(call.trans_a);
    expect_matvec(model, a);
    const i64 x = model.cols(a);
    double band_area = 0;
    for (const i64 width : {std::min(call.kl, x), std::min(call.ku, x)})
        band_area += 1.0 * width * x - triangle_size(width);
    model.count(2 * band_area + 5 * x, 8 * band_area + 22 * x, band_area + x);
}

template <Structure structure, Storage storage>
void symv(const Call& call, Model& model) {
    expect_matvec(model, model.triangle(&Call::a, call.n, structure, storage));
    const double n = static_cast<double>(call.n), vectors = structure == hermitian ? 3 * n : n;
    const double area = storage == band ? band_size(call) + n : n * n;
    const double stored =
        storage != band ? triangle_size(call.n) : band_size(call) / 2 + (structure == hermitian ? 0 : n);
    model.count(2 * (area + n), 8 * (area + n), stored + vectors);
}

template <Storage storage, bool solves>
void trmv(const Call& call, Model& model) {
    const Factor a = model.triangle(&Call::a, call.n, triangular, storage).op(call.trans_a);
    const Factor x = model.vector(&Call::x, call.n);
    solves ? model.expect(a * after(x), {x}) : model.expect(after(x), {a * x});
    const double area = storage == band ? band_size(call) + call.n : 1.0 * call.n * call.n;
    const double moved =
        storage == band ? band_size(call) / 2 + 3 * call.n : triangle_size(call.n) + (storage == full ? 2 * call.n : 0);
    model.count(area, 4 * area, solves ? 0 : moved);
}

template <Structure structure>
void ger(const Call& call, Model& model) {
    const Factor a = model.matrix(&Call::a, call.m, call.n);
    const Factor x = model.vector(&Call::x, call.m), y = model.vector(&Call::y, call.n);
    model.expect(after(a), {model.alpha() * x * mirror(y, structure), a});
    const double area = 1.0 * call.m * call.n, shorter = static_cast<double>(std::min(call.m, call.n));
    model.count(2 * area + shorter, 8 * area + 6 * shorter, area + call.m + call.n);
}

template <Structure structure, Storage storage>
void syr(const Call& call, Model& model) {
    const Factor a = model.triangle(&Call::a, call.n, structure, storage), x = model.vector(&Call::x, call.n);
    model.expect(after(a), {model.alpha() * x * mirror(x, structure), a});
    const double stored = triangle_size(call.n);
    model.count(2 * stored + call.n, 4.0 * call.n * call.n, (structure == hermitian ? 1 : 2) * stored + call.n);
}

template <Structure structure, Storage storage>
void syr2(const Call& call, Model& model) {
    const Factor a = model.triangle(&Call::a, call.n, structure, storage);
    const Factor x = model.vector(&Call::x, call.n), y = model.vector(&Call::y, call.n);
    const Value alpha = model.alpha(), other = structure == hermitian ? std::conj(alpha) : alpha;
    model.expect(after(a), {alpha * x * mirror(y, structure), other * y * mirror(x, structure), a});
    const double stored = triangle_size(call.n);
    model.count(4 * stored + 2 * call.n, 16 * stored, (structure == hermitian ? 1 : 2) * stored + 2 * call.n);
}

// A function leaves out the columns that it has no argument for.
constexpr std::string_view gemv_columns = "transA,M,N,KL,KU,alpha,lda,incx,beta,incy";
constexpr std::string_view symv_columns = "uplo,N,K,alpha,lda,incx,beta,incy";
constexpr std::string_view trmv_columns = "uplo,transA,diag,N,K,lda,incx";
constexpr std::string_view update_columns = "uplo,M,N,alpha,lda,incx,incy";

constexpr Routine routines[] = {
    {"gemv", gemv, gemv_columns, 2},
    {"gbmv", gbmv, gemv_columns, 2},
    {"symv", symv<symmetric, full>, symv_columns, 2},
    {"hemv", symv<hermitian, full>, symv_columns, 2},
    {"sbmv", symv<symmetric, band>, symv_columns, 2},
    {"hbmv", symv<hermitian, band>, symv_columns, 2},
    {"spmv", symv<symmetric, packed>, symv_columns, 2},
    {"hpmv", symv<hermitian, packed>, symv_columns, 2},
    {"trmv", trmv<full, false>, trmv_columns, 2},
    {"tbmv", trmv<band, false>, trmv_columns, 2},
    {"tpmv", trmv<packed, false>, trmv_columns, 2},
    {"trsv", trmv<full, true>, trmv_columns, 2},
    {"tbsv", trmv<band, true>, trmv_columns, 2},
    {"tpsv", trmv<packed, true>, trmv_columns, 2},
    {"ger", ger<symmetric>, update_columns, 2},
    {"gerc", ger<hermitian>, update_columns, 2},
    {"syr", syr<symmetric, full>, update_columns, 2},
    {"her", syr<hermitian, full>, update_columns, 2},
    {"spr", syr<symmetric, packed>, update_columns, 2},
    {"hpr", syr<hermitian, packed>, update_columns, 2},
    {"syr2", syr2<symmetric, full>, update_columns, 2},
    {"her2", syr2<hermitian, full>, update_columns, 2},
    {"spr2", syr2<symmetric, packed>, update_columns, 2},
    {"hpr2", syr2<hermitian, packed>, update_columns, 2},
};

}  // namespace

std::span<const Routine> level2_routines() { return routines; }

}  // namespace anyblas::clients
