// What one call means: its operands, and equations between their values before and after it. Allocation, poisoning,
// reference results, error bounds and bad arguments all follow from this.
#pragma once

#include <vector>

#include "common/case.hpp"
#include "common/shape.hpp"

namespace anyblas::clients {

class Operands;
struct Verdict;

// An operand as it appears in an equation.
struct Factor {
    Slot slot = nullptr;  // null is the identity matrix
    bool transposed = false, conjugated = false;
    bool is_after = false;     // its value after the call
    bool is_diagonal = false;  // a vector, set along the diagonal of a matrix

    Factor t() const { return {slot, !transposed, conjugated, is_after, is_diagonal}; }
    Factor conj() const { return {slot, transposed, !conjugated, is_after, is_diagonal}; }
    Factor h() const { return t().conj(); }
    Factor op(int operation) const {
        return operation == rocblas_operation_none ? *this : operation == rocblas_operation_transpose ? t() : h();
    }
    Factor diagonal() const { return {slot, transposed, conjugated, is_after, true}; }
    bool operator==(const Factor&) const = default;
};

inline Factor after(Factor factor) {
    factor.is_after = true;
    return factor;
}

// A scaled operand, or a scaled product of two.
struct Term {
    Term(Factor only) : left(only) {}

    Value scale = 1;
    Factor left;
    std::optional<Factor> right;
};
Term operator*(Value scale, Term term);
Term operator*(Term term, Factor right);

// `outcome` holds an operand after the call, and equals the sum of the terms. Where it is a product, the call solves
// for that operand, and is judged by its residual.
struct Equation {
    Term outcome;
    std::vector<Term> terms;

    Slot written() const { return outcome.left.is_after ? outcome.left.slot : outcome.right.value_or(Factor{}).slot; }
};

enum class Role : u8 {
    array,   // on the device, with the function's batch form
    scalar,  // one value for the whole batch; follows the pointer mode
    result,  // one value for each entry, side by side; follows the pointer mode
    small,   // an array with the function's batch form that follows the pointer mode
};

// Makes up one element of an operand that cannot hold just any values.
using Draw = double (*)(i64 row, Random& random);

struct Use {
    Slot slot = nullptr;
    Shape shape;
    Role role = Role::array;
    Value value = 0;  // of a scalar
    bool is_read = false, is_written = false;
    bool is_solved_with = false;  // a triangle that is divided by
    Draw draw = nullptr;
};

class Model {
public:
    explicit Model(const Case& test);

    // The vocabulary of routines_*.cpp. Sizes are those of op(operand); options that are not given come from the call.
    Value scalar(Slot slot, Value value);
    Value alpha() { return scalar(&Call::alpha, source.alpha); }
    Value beta() { return scalar(&Call::beta, source.beta); }
    Factor vector(Slot slot, i64 size);
    Factor small(Slot slot, i64 size, Draw draw = nullptr);
    Factor result();
    Factor matrix(Slot slot, i64 rows, i64 cols, int operation = rocblas_operation_none);
    Factor band(Slot slot, i64 rows, i64 cols, i64 below, i64 above);
    Factor triangle(Slot slot, i64 order, Structure structure, Storage storage = Storage::full);
    // In a call that is in place, `slot` is given the same memory as `original`; otherwise it has the same shape.
    Factor output(Slot slot, Factor original);

    void expect(const Term& outcome, const std::vector<Term>& terms);
    // For a routine that is not linear.
    void expect(Verdict (*check)(Operands&), const std::vector<Factor>& read, const std::vector<Factor>& written);
    // For one entry, as rocblas-bench counts them; 0 leaves the column out.
    void count(double real_flops, double complex_flops, double elements = 0);

    const Use* find(Slot slot) const;
    Use& use(Slot slot);
    // Whether the scalars leave everything as it was.
    bool is_no_op() const;
    // The most products that are summed into one element.
    i64 depth() const;
    i64 rows(const Factor& factor) const;
    i64 cols(const Factor& factor) const;
    i64 depth(const Term& term) const;
    // Elements between the entries of a batch.
    i64 stride(const Use& use) const;
    // Of all arrays, over the whole batch.
    double bytes() const;

    Case source;
    std::vector<Use> uses;
    Slot alias = nullptr, aliased = nullptr;
    std::vector<Equation> equations;
    Verdict (*custom_check)(Operands&) = nullptr;
    double flops = 0, elements = 0;

private:
    Factor add(Slot slot, Shape shape, Role role);
};

}  // namespace anyblas::clients
