// Judges a call's results against its model.
#pragma once

#include "common/operands.hpp"

namespace anyblas::clients {

// Past this many terms, a rounding error bound is too wide to notice a few of them missing.
inline constexpr i64 longest_sum_checked_by_bound = 16384;

struct Verdict {
    std::string failure;  // empty if the results are right
    // Sums of squares over the elements that were compared.
    double error_squares = 0, expected_squares = 0;
    double reference_flops = 0, reference_microseconds = 0;

    bool is_right() const { return failure.empty(); }
    double norm_error() const { return std::sqrt(error_squares / (expected_squares == 0 ? 1 : expected_squares)); }
    // Records the first element whose error, in either part, exceeds the bound. A NaN exceeds any.
    void compare(Slot slot, i64 entry, i64 row, i64 col, Value actual, Value expected, double bound);
};

// How far a sum of `depth` products, whose magnitudes add up to `size`, may be from the reference.
class ErrorBound {
public:
    ErrorBound(const Case& test, Type output, i64 depth);

    double operator()(Value expected, double size) const;

private:
    double per_size_, per_result_, floor_;
};

// Compares the first copy of the operands with what one call should have left there.
Verdict check(Operands& operands);
// Resets the operands, calls the library and checks it.
Verdict run_and_check(Operands& operands);
// Like run_and_check on periodic operands, but on a small sample whose reference is computed once. It is cheap enough
// to try every kernel that can run a call.
std::function<Verdict()> spot_checker(Operands& operands);
// Describes the first element of the whole operand that differs from `expected`; empty if there is none.
std::string find_other_than(Operands& operands, Slot slot, Value expected);

// Up to `count` indices below `size`, in order: both ends, and one from each of equal stretches between them.
std::vector<i64> sample(i64 size, i64 count, Random& random);
// The entries of the batch that are worth the time.
std::vector<i64> sample_entries(const Operands& operands, Random& random);

}  // namespace anyblas::clients
