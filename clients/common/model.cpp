#include "common/model.hpp"

#include <stdexcept>

#include "common/routines.hpp"

namespace anyblas::clients {

Term operator*(Value scale, Term term) {
    term.scale *= scale;
    return term;
}

Term operator*(Term term, Factor right) {
    term.right = right;
    return term;
}

Model::Model(const Case& test) : source(test) { test.routine().describe(source.call, *this); }

Factor Model::add(Slot slot, Shape shape, Role role) {
    if (role == Role::array) shape.ld = (source.call.*slot).ld;
    uses.push_back({slot, shape, role});
    return {slot};
}

Value Model::scalar(Slot slot, Value value) {
    add(slot, {}, Role::scalar);
    uses.back().is_read = true;
    return uses.back().value = rounded(source.type(slot), value);
}

Factor Model::vector(Slot slot, i64 size) { return add(slot, {size}, Role::array); }
Factor Model::small(Slot slot, i64 size, Draw draw) {
    add(slot, {size}, Role::small);
    uses.back().draw = draw;
    return {slot};
}

Factor Model::result() { return add(&Call::result, {}, Role::result); }

Factor Model::matrix(Slot slot, i64 rows, i64 cols, int operation) {
    if (operation != rocblas_operation_none) std::swap(rows, cols);
    return add(slot, {rows, cols, Storage::full}, Role::array).op(operation);
}

Factor Model::band(Slot slot, i64 rows, i64 cols, i64 below, i64 above) {
    return add(slot, {rows, cols, Storage::band, Structure::general, below, above}, Role::array);
}

Factor Model::triangle(Slot slot, i64 order, Structure structure, Storage storage) {
    const Call& call = source.call;
    const bool upper = call.uplo == rocblas_fill_upper;
    const bool unit = structure == Structure::triangular && call.diag == rocblas_diagonal_unit;
    const i64 width = storage == Storage::band ? call.k : Shape::unbounded;
    return add(slot, {order, order, storage, structure, upper ? 0 : width, upper ? width : 0, unit, upper},
               Role::array);
}

Factor Model::output(Slot slot, Factor original) {
    if (!source.in_place || !source.may_be_in_place() || original.transposed) {
        Shape shape = use(original.slot).shape;
        if (original.transposed) std::swap(shape.rows, shape.cols);
        return add(slot, shape, Role::array);
    }
    alias = slot;
    aliased = original.slot;
    return original;
}

void Model::expect(const Term& outcome, const std::vector<Term>& terms) {
    Equation& equation = equations.emplace_back(Equation{outcome, {}});
    use(equation.written()).is_written = true;
    for (const Term& term : terms) {
        if (term.scale == 0.0 || depth(term) == 0) continue;
        equation.terms.push_back(term);
        if (term.left.slot) use(term.left.slot).is_read = true;
        if (term.right) use(term.right->slot).is_read = true;
    }
    if (!outcome.right) return;
    if (equation.terms.empty()) {
        equation.outcome = after({equation.written()});
        return;
    }
    Use& triangle = use(outcome.left.is_after ? outcome.right->slot : outcome.left.slot);
    triangle.is_read = triangle.is_solved_with = true;
}

void Model::expect(Verdict (*check)(Operands&), const std::vector<Factor>& read, const std::vector<Factor>& written) {
    custom_check = check;
    for (const Factor& factor : read) use(factor.slot).is_read = true;
    for (const Factor& factor : written) use(factor.slot).is_written = true;
}

void Model::count(double real_flops, double complex_flops, double element_count) {
    flops = is_complex(source.data_type()) ? complex_flops : real_flops;
    elements = element_count;
}

const Use* Model::find(Slot slot) const {
    const auto found = std::ranges::find(uses, slot, &Use::slot);
    return found == uses.end() ? nullptr : &*found;
}

Use& Model::use(Slot slot) {
    const auto found = std::ranges::find(uses, slot, &Use::slot);
    if (found == uses.end()) throw std::logic_error("a routine's description names an operand that it lacks");
    return *found;
}

bool Model::is_no_op() const {
    return !custom_check && std::ranges::all_of(equations, [](const Equation& equation) {
        if (equation.outcome.right || equation.terms.size() != 1) return false;
        const Term& term = equation.terms[0];
        return term.scale == 1.0 && !term.right && after(term.left) == equation.outcome.left;
    });
}

i64 Model::rows(const Factor& factor) const {
    const Shape& shape = find(factor.slot)->shape;
    return factor.transposed && !factor.is_diagonal ? shape.cols : shape.rows;
}

i64 Model::cols(const Factor& factor) const { return rows(factor.t()); }

i64 Model::depth(const Term& term) const {
    if (!term.right || term.left.is_diagonal || term.right->is_diagonal) return 1;
    return std::clamp<i64>(cols(term.left), 0, 2 * find(term.left.slot)->shape.reach() + 1);
}

i64 Model::depth() const {
    i64 deepest = custom_check ? std::max(source.call.n, source.call.k) : 0;
    for (const Equation& equation : equations) {
        i64 sum = depth(equation.outcome);
        for (const Term& term : equation.terms) sum += depth(term);
        deepest = std::max(deepest, sum);
    }
    return deepest;
}

i64 Model::stride(const Use& use) const {
    return use.role == Role::result ? 1 : use.role == Role::scalar ? 0 : (source.call.*use.slot).stride;
}

double Model::bytes() const {
    double total = 0;
    for (const Use& use : uses) {
        const double entries = static_cast<double>(std::max<i64>(source.call.batch - 1, 0));
        const Shape& shape = use.shape;
        // In floating point, so that absurd sizes are not made plausible by overflow.
        const double span = shape.storage == Storage::packed ? 0.5 * shape.rows * shape.rows
                            : shape.has_ld()                 ? 1.0 * shape.ld * shape.cols
                                                             : std::abs(1.0 * shape.ld) * shape.rows;
        total += (entries * std::abs(1.0 * stride(use)) + span) * size_of(source.type(use.slot));
    }
    return total;
}

}  // namespace anyblas::clients
