#include "common/reference.hpp"

#include <chrono>

// BLIS's own header is 42,000 lines.
extern "C" {
void dgemm_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k, const double* alpha,
            const double* a, const int* lda, const double* b, const int* ldb, const double* beta, double* c,
            const int* ldc);
void zgemm_(const char* trans_a, const char* trans_b, const int* m, const int* n, const int* k,
            const anyblas::clients::Value* alpha, const anyblas::clients::Value* a, const int* lda,
            const anyblas::clients::Value* b, const int* ldb, const anyblas::clients::Value* beta,
            anyblas::clients::Value* c, const int* ldc);
}

namespace anyblas::clients {
namespace {

// A real scale must not spread an Inf from one part to the other.
Value scaled(Value scale, Value value) { return scale.imag() == 0 ? scale.real() * value : scale * value; }

// One entry of a factor.
class Reader {
public:
    Reader(Operands& operands, const Factor& factor, i64 entry)
        : operand_(factor.slot ? &operands[factor.slot] : nullptr), factor_(factor), entry_(entry) {}

    Value operator()(i64 row, i64 col) const {
        if (!operand_) return row == col ? 1 : 0;
        if (factor_.transposed) std::swap(row, col);
        const Value value = factor_.is_after ? operand_->after(entry_, row, col) : operand_->before(entry_, row, col);
        return factor_.conjugated ? std::conj(value) : value;
    }

private:
    Operand* operand_;
    Factor factor_;
    i64 entry_;
};

// A dense column-major block: its values, as reals or as pairs, and their magnitudes.
struct Block {
    std::vector<double> values, sizes;

    template <class Element>
    void gather(int rows, int cols, bool is_complex, const Element& element) {
        sizes.resize(static_cast<size_t>(rows) * cols);
        values.resize(sizes.size() * (is_complex ? 2 : 1));
        for (size_t at = 0, col = 0; col < static_cast<size_t>(cols); ++col) {
            for (int row = 0; row < rows; ++row, ++at) {
                const Value value = element(row, col);
                sizes[at] = magnitude(value);
                values[is_complex ? 2 * at : at] = value.real();
                if (is_complex) values[2 * at + 1] = value.imag();
            }
        }
    }
    Value* pairs() { return reinterpret_cast<Value*>(values.data()); }
};

void add_product(Operands& operands, const Term& term, const Factor& right_factor, const Grid& grid, Sums& sums,
                 Verdict& verdict) {
    const Reader left(operands, term.left, grid.entry), right(operands, right_factor, grid.entry);
    const Model& model = operands.model();
    const bool complex = is_complex(operands.source().data_type());
    const int ld = static_cast<int>(grid.rows.size()), n = static_cast<int>(grid.cols.size());
    const i64 depth = model.cols(term.left), reach = model.find(term.left.slot)->shape.reach();
    const i64 step = reach < depth ? 64 : std::max<i64>(256, 32768 / (ld + n));
    const Value complex_one = 1;
    const double one = 1;

    Block a, b, c;
    c.gather(ld, n, complex, [](int, int) { return Value{}; });
    for (i64 first = 0; first < depth; first += step) {
        const int k = static_cast<int>(std::min(step, depth - first));
        // Only these rows of a band reach this stretch of columns.
        const auto top = std::ranges::lower_bound(grid.rows, first - reach);
        const int m = static_cast<int>(std::ranges::lower_bound(grid.rows, first + k + reach) - top);
        const i64 skipped = top - grid.rows.begin();
        if (m == 0) continue;
        a.gather(m, k, complex, [&](int row, int col) { return left(top[row], first + col); });
        b.gather(k, n, complex, [&](int row, int col) { return right(first + row, grid.cols[col]); });

        const auto start = std::chrono::steady_clock::now();
        if (complex) {
            zgemm_("N", "N", &m, &n, &k, &complex_one, a.pairs(), &m, b.pairs(), &k, &complex_one, c.pairs() + skipped,
                   &ld);
        } else {
            dgemm_("N", "N", &m, &n, &k, &one, a.values.data(), &m, b.values.data(), &k, &one, &c.values[skipped], &ld);
        }
        const std::chrono::duration<double, std::micro> elapsed = std::chrono::steady_clock::now() - start;
        verdict.reference_microseconds += elapsed.count();
        verdict.reference_flops += (complex ? 8.0 : 2.0) * m * n * k;
        dgemm_("N", "N", &m, &n, &k, &one, a.sizes.data(), &m, b.sizes.data(), &k, &one, &c.sizes[skipped], &ld);
    }
    for (size_t at = 0; at < c.sizes.size(); ++at) {
        sums.values[at] += scaled(term.scale, complex ? c.pairs()[at] : c.values[at]);
        sums.sizes[at] += magnitude(term.scale) * c.sizes[at];
    }
}

// A single operand, perhaps scaled by a diagonal matrix.
void add_elements(Operands& operands, const Term& term, const Grid& grid, Sums& sums) {
    const Reader left(operands, term.left, grid.entry), right(operands, term.right.value_or(Factor{}), grid.entry);
    size_t at = 0;
    for (const i64 col : grid.cols) {
        for (const i64 row : grid.rows) {
            const Value element = term.left.is_diagonal ? right(row, col) : left(row, col);
            const Value scale = !term.right ? term.scale : term.left.is_diagonal ? left(row, 0) : right(col, 0);
            sums.values[at] += scaled(scale, element);
            sums.sizes[at++] += magnitude(scale) * magnitude(element);
        }
    }
}

}  // namespace

Sums evaluate(Operands& operands, const std::vector<Term>& terms, const Grid& grid, Verdict& verdict) {
    const size_t count = grid.rows.size() * grid.cols.size();
    Sums sums{std::vector<Value>(count), std::vector<double>(count)};
    if (count == 0) return sums;
    for (const Term& term : terms) {
        if (term.right && !term.left.is_diagonal && !term.right->is_diagonal) {
            add_product(operands, term, *term.right, grid, sums, verdict);
        } else {
            add_elements(operands, term, grid, sums);
        }
    }
    return sums;
}

}  // namespace anyblas::clients
