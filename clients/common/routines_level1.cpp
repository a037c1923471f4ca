#include "common/nonlinear.hpp"
#include "common/routines.hpp"

namespace anyblas::clients {
namespace {

// Routines of one vector treat an increment that is not positive as an empty vector.
Factor lone_vector(const Call& call, Model& model) { return model.vector(&Call::x, call.x.ld > 0 ? call.n : 0); }

void asum(const Call& call, Model& model) {
    model.expect(check_asum, {lone_vector(call, model)}, {model.result()});
    model.count(2.0 * call.n, 4.0 * call.n, 1.0 * call.n);
}

void nrm2(const Call& call, Model& model) {
    model.expect(check_nrm2, {lone_vector(call, model)}, {model.result()});
    model.count(2.0 * call.n, 8.0 * call.n, 1.0 * call.n);
}

template <Verdict (*check)(Operands&)>
void find_index(const Call& call, Model& model) {
    model.expect(check, {lone_vector(call, model)}, {model.result()});
    model.count(0, 0, 1.0 * call.n);
}

template <Structure structure>
void dot(const Call& call, Model& model) {
    const Factor x = model.vector(&Call::x, call.n), y = model.vector(&Call::y, call.n);
    model.expect(after(model.result()), {mirror(x, structure) * y});
    model.count(2.0 * call.n, (structure == Structure::hermitian ? 9.0 : 8.0) * call.n, 2.0 * call.n);
}

void axpy(const Call& call, Model& model) {
    const Factor x = model.vector(&Call::x, call.n), y = model.vector(&Call::y, call.n);
    model.expect(after(y), {model.alpha() * x, y});
    model.count(2.0 * call.n, 8.0 * call.n, 3.0 * call.n);
}

void scal(const Call& call, Model& model) {
    const Factor x = lone_vector(call, model);
    model.expect(after(x), {model.alpha() * x});
    model.use(&Call::x).is_read = true;  // it multiplies even by 0
    model.count(1.0 * call.n, (is_complex(model.source.type(&Call::alpha)) ? 6.0 : 2.0) * call.n, 2.0 * call.n);
}

void copy(const Call& call, Model& model) {
    const Factor x = model.vector(&Call::x, call.n), y = model.vector(&Call::y, call.n);
    model.expect(after(y), {x});
    model.count(0, 0, 2.0 * call.n);
}

void swap(const Call& call, Model& model) {
    const Factor x = model.vector(&Call::x, call.n), y = model.vector(&Call::y, call.n);
    model.expect(after(x), {y});
    model.expect(after(y), {x});
    model.count(0, 0, 4.0 * call.n);
}

void rot(const Call& call, Model& model) {
    const Factor x = model.vector(&Call::x, call.n), y = model.vector(&Call::y, call.n);
    const Value c = model.scalar(&Call::c, model.source.alpha.real()), s = model.scalar(&Call::s, model.source.beta);
    model.expect(after(x), {c * x, s * y});
    model.expect(after(y), {c * y, -std::conj(s) * x});
    model.use(&Call::x).is_read = model.use(&Call::y).is_read = true;
    model.count(6.0 * call.n, (is_complex(model.source.type(&Call::s)) ? 20.0 : 12.0) * call.n, 4.0 * call.n);
}

void rotm(const Call& call, Model& model) {
    const Factor x = model.vector(&Call::x, call.n), y = model.vector(&Call::y, call.n);
    model.expect(check_rotm, {x, y, model.small(&Call::param, 5, draw_rotm_param)}, {x, y});
    model.count(6.0 * call.n, 0, 4.0 * call.n);
}

void rotg(const Call&, Model& model) {
    const Factor a = model.small(&Call::a, 1), b = model.small(&Call::b, 1);
    model.expect(check_rotg, {a, b}, {a, b, model.small(&Call::c, 1), model.small(&Call::s, 1)});
}

void rotmg(const Call&, Model& model) {
    const Factor d1 = model.small(&Call::a, 1, draw_rotmg_scale), d2 = model.small(&Call::b, 1, draw_rotmg_scale);
    const Factor x1 = model.small(&Call::x, 1), y1 = model.small(&Call::y, 1);
    model.expect(check_rotmg, {d1, d2, x1, y1}, {d1, d2, x1, model.small(&Call::param, 5)});
}

constexpr std::string_view columns = "N,alpha,incx,incy", dot_columns = "N,incx,incy,algo";

constexpr Routine routines[] = {
    {"asum", asum, columns, 1},
    {"nrm2", nrm2, columns, 1},
    {"iamax", find_index<check_iamax>, columns, 1},
    {"iamin", find_index<check_iamin>, columns, 1},
    {"dot", dot<Structure::symmetric>, dot_columns, 1},
    {"dotc", dot<Structure::hermitian>, dot_columns, 1},
    {"axpy", axpy, columns, 1},
    {"scal", scal, columns, 1},
    {"copy", copy, columns, 1},
    {"swap", swap, columns, 1},
    {"rot", rot, columns, 1},
    {"rotm", rotm, columns, 1},
    {"rotg", rotg, columns, 1},
    {"rotmg", rotmg, columns, 1},
};

}  // namespace

std::span<const Routine> level1_routines() { return routines; }

}  // namespace anyblas::clients
