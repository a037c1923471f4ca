#include "common/check.hpp"

#include <fmt/core.h>

#include <numeric>

#include "common/reference.hpp"

namespace anyblas::clients {
namespace {

// What a sampled check may cost, over all entries.
struct Effort {
    i64 most_gathered = 4'000'000, most_compared = 70'000;
    i64 most_cols = most_compared;  // each is a copy from the device
};
constexpr i64 most_entries = 12;

// Some elements of one entry, and what an equation says that they should be.
struct Sample {
    const Equation* equation = nullptr;
    Grid grid;
    Sums expected;
};

bool are_small_integers(const Operands& operands) {
    const Data data = operands.source().data;
    return (data == Data::integers || data == Data::ones) &&
           std::ranges::all_of(operands.model().uses, [](const Use& use) {
               return use.value == Value(std::round(use.value.real()), std::round(use.value.imag()));
           });
}

Sample draw_sample(Operands& operands, const Equation& equation, i64 entry, i64 entries, const Effort& effort,
                   Random& random, Verdict& verdict) {
    const Shape& shape = operands[equation.written()].use().shape;
    const i64 depth = operands.model().depth();
    const bool is_sampled = operands.placement() == Placement::periodic;
    i64 rows = shape.rows, cols = is_sampled ? std::min(shape.cols, effort.most_cols) : shape.cols;
    while (is_sampled && std::max(rows, cols) > 4 &&
           ((rows + cols) * depth * entries > effort.most_gathered || rows * cols * entries > effort.most_compared)) {
        i64& larger = rows > cols ? rows : cols;
        larger = larger * 3 / 4;
    }
    const Grid grid{entry, sample(shape.rows, rows, random), sample(shape.cols, cols, random)};
    return {&equation, grid, evaluate(operands, equation.terms, grid, verdict)};
}

void compare_sample(Operands& operands, const Sample& drawn, Verdict& verdict) {
    const Model& model = operands.model();
    const Equation& equation = *drawn.equation;
    const Grid& grid = drawn.grid;
    const Operand& written = operands[equation.written()];
    const Shape& shape = written.use().shape;
    const i64 depth = model.depth(), entry = grid.entry;
    const Sums &expected = drawn.expected, actual = evaluate(operands, {equation.outcome}, grid, verdict);

    const bool is_solve = equation.outcome.right.has_value();
    const bool are_integers = !is_solve && are_small_integers(operands);
    const double exact_up_to = std::ldexp(1.0, precision(operands.source().compute_type()));
    const bool real_diagonal = shape.structure == Structure::hermitian, is_no_op = model.is_no_op();
    const ErrorBound bound(operands.source(), written.type(), depth);
    for (size_t at = 0; at < actual.values.size(); ++at) {
        const i64 row = grid.rows[at % grid.rows.size()], col = grid.cols[at / grid.rows.size()];
        if (!shape.stores(row, col)) continue;
        Value value = expected.values[at];
        if (real_diagonal && row == col) {
            const double imaginary = actual.values[at].imag();
            if (!is_no_op) verdict.compare(equation.written(), entry, row, col, {0, imaginary}, 0, 0);
            value.imag(imaginary);
        }
        const double size = expected.sizes[at] + (is_solve ? actual.sizes[at] : 0);
        const bool is_exact = are_integers && size <= exact_up_to;
        verdict.compare(equation.written(), entry, row, col, actual.values[at],
                        is_exact ? rounded(written.type(), value) : value, is_exact ? 0 : bound(value, size));
    }
    if (is_solve && !verdict.is_right()) verdict.failure.insert(0, "in the residual, ");
}

}  // namespace

void Verdict::compare(Slot slot, i64 entry, i64 row, i64 col, Value actual, Value expected, double bound) {
    if (actual == expected) {
        expected_squares += std::norm(expected);
        return;
    }
    const Value error = actual - expected;
    error_squares += std::norm(error);
    expected_squares += std::norm(expected);
    if (!is_right() || (std::isfinite(bound) && std::abs(error.real()) <= bound && std::abs(error.imag()) <= bound))
        return;
    failure = fmt::format("{}({}, {}) of entry {} is {}, not {} within {:.3g}", slot_name(slot), row, col, entry,
                          to_string(actual), to_string(expected), bound);
}

// In any order of summation, n roundings are off by at most n u of the size; and, but with a chance below 1e-8, by at
// most 6 sqrt(n) u (Higham and Mary, 2019). u is doubled because matrix units truncate, and the reference adds its own.
ErrorBound::ErrorBound(const Case& test, Type output, i64 depth) {
    constexpr double scaling_roundings = 3;
    const double roundings = (static_cast<double>(depth) + scaling_roundings) * (is_complex(output) ? 2 : 1);
    const Type compute = test.compute_type();
    const double unit = is_integer(compute) ? 0 : 2 * unit_roundoff(compute) + unit_roundoff(Type::f64);
    per_size_ = std::min(roundings, 6 * std::sqrt(roundings)) * unit;
    per_result_ = unit_roundoff(output);
    floor_ = smallest_subnormal(output) + roundings * smallest_subnormal(compute);
}

double ErrorBound::operator()(Value expected, double size) const {
    return per_size_ * size * (1 + per_result_) + per_result_ * magnitude(expected) + floor_;
}

std::vector<i64> sample(i64 size, i64 count, Random& random) {
    std::vector<i64> indices(std::max<i64>(0, std::min(size, count)));
    std::iota(indices.begin(), indices.end(), 0);
    if (count >= size) return indices;
    const i64 edge = std::max<i64>(1, count / 8), stretches = count - 2 * edge, middle = size - 2 * edge;
    for (i64 i = 0; i < stretches; ++i) {
        indices[edge + i] = edge + random.between(middle * i / stretches, middle * (i + 1) / stretches - 1);
    }
    std::iota(indices.end() - edge, indices.end(), size - edge);
    return indices;
}

std::vector<i64> sample_entries(const Operands& operands, Random& random) {
    const i64 batch = operands.source().call.batch;
    if (operands.placement() != Placement::periodic) return sample(batch, batch, random);
    // Small entries are cheap, and there are more ways to lose one of many.
    const double entry_bytes = operands.model().bytes() / std::max<i64>(batch, 1);
    return sample(batch, std::clamp<i64>(4e6 / std::max(entry_bytes, 1.0), most_entries, 256), random);
}

Verdict check(Operands& operands) {
    for (Operand& operand : operands.all()) operand.invalidate();
    const Model& model = operands.model();
    Verdict verdict = model.custom_check ? model.custom_check(operands) : Verdict{};
    Random random(operands.source().seed);
    const std::vector<i64> entries = sample_entries(operands, random);
    for (const Equation& equation : model.equations) {
        for (const i64 entry : entries) {
            if (!verdict.is_right()) break;
            compare_sample(operands, draw_sample(operands, equation, entry, std::ssize(entries), {}, random, verdict),
                           verdict);
        }
    }
    for (const Operand& operand : operands.all()) {
        if (verdict.is_right() && operands.placement() != Placement::periodic) verdict.failure = operand.stray_write();
    }
    return verdict;
}

std::function<Verdict()> spot_checker(Operands& operands) {
    constexpr Effort effort{.most_gathered = 300'000, .most_compared = 600, .most_cols = 8};
    constexpr i64 most_sampled_entries = 3;
    const Model& model = operands.model();
    Random random(operands.source().seed);
    Verdict unused;
    std::vector<Sample> samples;
    const std::vector<i64> entries = sample(operands.source().call.batch, most_sampled_entries, random);
    for (const Equation& equation : model.equations) {
        for (const i64 entry : entries) {
            samples.push_back(draw_sample(operands, equation, entry, std::ssize(entries), effort, random, unused));
        }
    }
    return [&operands, &model, samples, approved = std::vector<char>()]() mutable -> Verdict {
        for (Operand& operand : operands.all()) {
            if (operand.use().is_written) operand.reset();
        }
        if (const rocblas_status status = operands.run(); status != rocblas_status_success) {
            return {rocblas_status_to_string(status)};
        }
        Verdict verdict;
        for (const Sample& drawn : samples) compare_sample(operands, drawn, verdict);
        if (!model.custom_check) return verdict;
        // A reduction's reference takes long, and results that have been found right need none.
        const std::vector<char> results = model.find(&Call::result) ? operands[&Call::result].contents() : approved;
        if (!approved.empty() && results == approved) return verdict;
        verdict = model.custom_check(operands);
        if (verdict.is_right()) approved = results;
        return verdict;
    };
}

std::string find_other_than(Operands& operands, Slot slot, Value expected) {
    Operand& operand = operands[slot];
    operand.invalidate();
    Verdict verdict;
    for (i64 entry = 0; entry < operands.source().call.batch && verdict.is_right(); ++entry) {
        operand.use().shape.for_each_stored([&](i64 row, i64 col) {
            verdict.compare(slot, entry, row, col, operand.after(entry, row, col), expected, 0);
        });
    }
    return verdict.failure;
}

Verdict run_and_check(Operands& operands) {
    operands.reset();
    const rocblas_status status = operands.run();
    return status == rocblas_status_success ? check(operands) : Verdict{rocblas_status_to_string(status)};
}

}  // namespace anyblas::clients
