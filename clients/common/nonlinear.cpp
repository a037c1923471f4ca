#include "common/nonlinear.hpp"

#include <array>

namespace anyblas::clients {
namespace {

constexpr i64 most_sampled = 256;

// Runs `check(verdict, entry)` on the entries that are worth the time.
template <class Check>
Verdict for_entries(Operands& operands, const Check& check) {
    Verdict verdict;
    Random random(operands.source().seed);
    for (const i64 entry : sample_entries(operands, random)) check(verdict, entry);
    return verdict;
}

std::vector<i64> sample_indices(const Operands& operands, i64 size, i64 count) {
    Random random(operands.source().seed);
    return sample(size, operands.placement() == Placement::periodic ? count : size, random);
}

Verdict check_sum(Operands& operands, bool of_squares) {
    const Operand& x = operands[&Call::x];
    Operand& result = operands[&Call::result];
    const i64 n = std::max<i64>(x.use().shape.rows, 0);
    const Case& test = operands.source();
    const ErrorBound bound(test, result.type(), n * (is_complex(x.type()) ? 2 : 1));
    return for_entries(operands, [&](Verdict& verdict, i64 entry) {
        long double sum = 0;
        for (i64 i = 0; i < n; ++i) {
            const Value value = x.before(entry, i);
            const long double re = value.real(), im = value.imag();
            sum += of_squares ? re * re + im * im : std::abs(re) + std::abs(im);
        }
        const auto expected = static_cast<double>(of_squares ? std::sqrt(sum) : sum);
        const bool is_exact =
            !of_squares && test.data == Data::integers && expected <= std::ldexp(1.0, precision(test.compute_type()));
        verdict.compare(&Call::result, entry, 0, 0, result.after(entry, 0), expected,
                        is_exact ? 0 : bound(expected, expected));
    });
}

// As netlib: the first element that no later one beats, so a NaN wins only in first place. Magnitudes are rounded.
Verdict check_index(Operands& operands, double sign) {
    const Operand& x = operands[&Call::x];
    return for_entries(operands, [&](Verdict& verdict, i64 entry) {
        i64 index = 0;
        double best = 0;
        for (i64 i = 0; i < x.use().shape.rows; ++i) {
            const double size = magnitude(x.before(entry, i));
            const double key = sign * (x.type() == Type::c32 ? static_cast<float>(size) : size);
            if (index != 0 && !(key > best)) continue;
            best = key;
            index = i + 1;
        }
        verdict.compare(&Call::result, entry, 0, 0, operands[&Call::result].after(entry, 0), 1.0 * index, 0);
    });
}

// h11, h21, h12 and h22, with those that the flag implies.
template <class Param>
std::array<double, 4> modified_rotation(const Param& param) {
    const double flag = param(0);
    if (flag == -2) return {1, 0, 0, 1};
    if (flag == 0) return {1, param(2), param(3), 1};
    if (flag == 1) return {param(1), -1, 1, param(4)};
    return {param(1), param(2), param(3), param(4)};
}

}  // namespace

Verdict check_asum(Operands& operands) { return check_sum(operands, false); }
Verdict check_nrm2(Operands& operands) { return check_sum(operands, true); }
Verdict check_iamax(Operands& operands) { return check_index(operands, 1); }
Verdict check_iamin(Operands& operands) { return check_index(operands, -1); }

double draw_rotm_param(i64 row, Random& random) {
    return row == 0 ? static_cast<double>(random.between(-2, 1)) : 2 * random.fraction() - 1;
}

// Wide enough to need rescaling, now and then.
double draw_rotmg_scale(i64, Random& random) {
    return std::ldexp(1 + random.fraction(), random.pick({-30, -1, 0, 2, 30}));
}

Verdict check_rotm(Operands& operands) {
    Operand &x = operands[&Call::x], &y = operands[&Call::y];
    const ErrorBound bound(operands.source(), x.type(), 2);
    return for_entries(operands, [&](Verdict& verdict, i64 entry) {
        const auto h = modified_rotation([&](int i) { return operands[&Call::param].before(entry, i).real(); });
        for (const i64 i : sample_indices(operands, x.use().shape.rows, most_sampled * most_sampled)) {
            for (const int row : {0, 1}) {
                Operand& output = row == 0 ? x : y;
                const Value first = h[row] * x.before(entry, i), second = h[row + 2] * y.before(entry, i);
                verdict.compare(output.use().slot, entry, i, 0, output.after(entry, i), first + second,
                                bound(first + second, magnitude(first) + magnitude(second)));
            }
        }
    });
}

Verdict check_rotg(Operands& operands) {
    const Type type = operands[&Call::a].type();
    const ErrorBound bound(operands.source(), type, 2);
    return for_entries(operands, [&](Verdict& verdict, i64 entry) {
        const auto expect = [&](Slot slot, Value expected) {
            verdict.compare(slot, entry, 0, 0, operands[slot].after(entry, 0), expected,
                            bound(expected, magnitude(expected)));
        };
        const Value a = operands[&Call::a].before(entry, 0), b = operands[&Call::b].before(entry, 0);
        const double norm = std::hypot(std::abs(a), std::abs(b));
        // r has the sign of the larger real, or the direction of a complex a. If that is 0, versions of netlib differ.
        const Value direction = a == 0.0 ? operands[&Call::a].after(entry, 0) : a;
        const Value leader = is_complex(type) ? direction : std::abs(a) > std::abs(b) ? a : b;
        const Value r = leader == 0.0 ? norm : leader / std::abs(leader) * norm;
        const double c = norm == 0 ? 1 : (a / r).real();
        const Value s = norm == 0 ? 0 : std::conj(b / r);
        expect(&Call::a, r);
        expect(&Call::c, c);
        expect(&Call::s, s);
        expect(&Call::b, is_complex(type) ? b : b == 0.0 || std::abs(a) > std::abs(b) ? s : c == 0 ? 1 : 1 / c);
    });
}

// By its defining property: H turns (x1, y1) into (x1', 0), and H^T D' H = D.
Verdict check_rotmg(Operands& operands) {
    const ErrorBound bound(operands.source(), operands[&Call::a].type(), 8);
    return for_entries(operands, [&](Verdict& verdict, i64 entry) {
        const auto before = [&](Slot slot) { return operands[slot].before(entry, 0).real(); };
        const auto after = [&](Slot slot, int i = 0) { return operands[slot].after(entry, i).real(); };
        const auto expect = [&](Slot slot, double first, double second, double sum) {
            verdict.compare(slot, entry, 0, 0, first + second, sum, bound(sum, std::abs(first) + std::abs(second)));
        };
        const auto [h11, h21, h12, h22] = modified_rotation([&](int i) { return after(&Call::param, i); });
        const double x = before(&Call::x), y = before(&Call::y), d1 = after(&Call::a), d2 = after(&Call::b);
        expect(&Call::x, h11 * x, h12 * y, after(&Call::x));
        expect(&Call::y, h21 * x, h22 * y, 0);
        expect(&Call::a, h11 * h11 * d1, h21 * h21 * d2, before(&Call::a));
        expect(&Call::b, h12 * h12 * d1, h22 * h22 * d2, before(&Call::b));
        expect(&Call::param, h11 * h12 * d1, h21 * h22 * d2, 0);
    });
}

Verdict check_geam_ex(Operands& operands) {
    const Call& call = operands.source().call;
    const double alpha = operands[&Call::alpha].before(0, 0).real(), beta = operands[&Call::beta].before(0, 0).real();
    const bool is_min_plus = call.geam_operation == rocblas_geam_ex_operation_min_plus;
    const Operand &left = operands[&Call::a], &right = operands[&Call::b], &c = operands[&Call::c];
    const auto scaled = [](const Operand& operand, int operation, i64 row, i64 col, double scale) {
        if (operation != rocblas_operation_none) std::swap(row, col);
        return scale == 0 ? 0 : scale * operand.before(0, row, col).real();
    };
    Operand& d = operands[&Call::d];
    const ErrorBound bound(operands.source(), d.type(), is_min_plus ? 1 : call.k + 1);
    const double exact_up_to = operands.source().data == Data::integers ? std::ldexp(1.0, precision(d.type())) : 0;
    Verdict verdict;
    const std::vector<i64> rows = sample_indices(operands, call.m, most_sampled / 8);
    for (const i64 col : sample_indices(operands, call.n, most_sampled / 8)) {
        for (const i64 row : rows) {
            double expected = scaled(c, rocblas_operation_none, row, col, beta), size = std::abs(expected);
            for (i64 l = 0; l < call.k; ++l) {
                const double a = scaled(left, call.trans_a, row, l, alpha);
                const double b = scaled(right, call.trans_b, l, col, alpha);
                expected = is_min_plus ? std::min(expected, a + b) : expected + std::min(a, b);
                size = is_min_plus ? std::max(size, std::abs(a) + std::abs(b)) : size + std::abs(std::min(a, b));
            }
            const bool is_exact = size < exact_up_to && alpha == std::round(alpha) && beta == std::round(beta);
            verdict.compare(&Call::d, 0, row, col, d.after(0, row, col), expected,
                            is_exact ? 0 : bound(expected, size));
        }
    }
    return verdict;
}

}  // namespace anyblas::clients
