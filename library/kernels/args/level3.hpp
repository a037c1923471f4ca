// What the kernels of level 3 are given, beside GEMM's.
#pragma once

#include "args/division.hpp"
#include "args/scaled.hpp"
#include "args/structured.hpp"

namespace anyblas {

// C = alpha A + beta B, element by element. A is not read where alpha is 0, nor B where beta is 0. C is column-major,
// and may be the same view as A or B.
struct MatrixMapArgs {
    Scalar alpha;
    Structured a;
    Scalar beta;
    Matrix b, c;
    i64 batch = 1;
    bool multiplies = false;  // C = A times B instead, where alpha and beta are 1; a stride of B may be 0 or negative
    Scalar needed = Scalar::of(1);  // entries for which it is 0 are skipped
};

// The operands of one entry of a MatrixMapArgs. Those that must not be read are null.
template <class T>
struct MatrixMapEntry {
    MatrixMapEntry(const MatrixMapArgs& args, i64 entry)
        : alpha(args.alpha.get<T>(entry)),
          beta(args.beta.get<T>(entry)),
          is_needed(!(args.needed.get<T>(entry) == T{})),
          a(!is_needed || alpha == T{} ? nullptr : args.a.stored.data.entry<T>(entry)),
          b(!is_needed || beta == T{} ? nullptr : args.b.data.entry<T>(entry)),
          c(args.c.data.entry<T>(entry)) {}

    template <class Read>
    T element(const MatrixMapArgs& args, i64 row, i64 col, Read read) const {
        return combined(args, a ? args.a.element(a, row, col, read) : T{},
                        b ? Structured{args.b}.element(b, row, col, read) : T{});
    }

    T combined(const MatrixMapArgs& args, T from_a, T from_b) const {
        if (args.multiplies) return from_a * from_b;
        const T first = scaled(alpha, from_a), second = scaled(beta, from_b);
        return !b ? first : !a ? second : first + second;  // adding a 0 would lose the sign of a -0
    }

    T alpha, beta;
    bool is_needed;
    const T *a, *b;
    T* c;
};

// C = alpha A B + beta C for an A of at most max_order rows. C may be the same view as B.
struct DiagonalProductArgs {
    static constexpr int max_order = 32;

    Scalar alpha;
    Structured a;
    Matrix b;
    Scalar beta;
    Matrix c;
    i64 batch = 1;

    bool operator==(const DiagonalProductArgs&) const = default;
};

// B = alpha A^-1 B by forward substitution, where A is lower triangular. Strides may be negative, which is how an
// upper triangle gets here.
struct TrsmArgs {
    static constexpr int max_inverted_order = 32;

    Scalar alpha;
    Matrix a, b;
    i64 batch = 1;
    bool unit_diagonal = false;
    bool inverts = false;           // B counts as the identity, and is written only where A is stored; it may be A
    Scalar needed = Scalar::of(1);  // where it is 0, B becomes 0 and A is not read
    // If set, each tile of B has a block of its own, and these order the blocks: one counter for tickets, then one for
    // each panel of columns. Zero before and after the launch.
    u32* counters = nullptr;
};

// Divides by multiplying. A number whose reciprocal would overflow or be subnormal is first scaled by a power of two.
template <class T>
struct Pivot {
    T inverse;
    Real<T> scale;

    static constexpr Pivot of(T value) {
        const Real<T> size = largest_part(value);
        const Real<T> scale = size < 0x1p-120F ? 0x1p64F : size > 0x1p120F ? 0x1p-64F : 1;
        return {divide(convert<T>(1), scaled(convert<T>(scale), value)), scale};
    }
    constexpr T into(T dividend) const { return scaled(convert<T>(scale), dividend * inverse); }
};

// geam_ex: a matrix product over another pair of operations. All views but A and B are column-major.
struct MinProductArgs {
    Scalar alpha;
    Matrix a, b;
    Scalar beta;
    Matrix c, d;
    bool is_min_plus = false;  // else plus-min
};

// The arithmetic of a MinProductArgs. Both operands are multiplied by `operand_factor` as they are read: in min-plus
// that is only alpha's sign, since the rest of it can be taken out of the minimum exactly.
template <class T>
struct MinProduct {
    explicit MinProduct(const MinProductArgs& args)
        : alpha(args.alpha.get<T>(0)),
          beta(args.beta.get<T>(0)),
          operand_factor(!args.is_min_plus ? alpha
                         : alpha < 0       ? -1
                                           : 1),
          start(args.is_min_plus && alpha != 0 ? __builtin_inff() : 0),
          depth(alpha == 0 ? 0 : args.a.cols),
          is_min_plus(args.is_min_plus),
          has_terms(args.a.cols > 0) {}

    static T min_plus(T a, T b, T so_far) { return min(so_far, a + b); }
    static T plus_min(T a, T b, T so_far) { return so_far + min(a, b); }

    // `c` is 0 where beta is.
    T result(T terms, T c) const {
        if (!has_terms) return beta * c;
        return is_min_plus ? min(beta * c, alpha * operand_factor * terms) : beta * c + terms;
    }

    T alpha, beta, operand_factor, start;
    i64 depth;
    bool is_min_plus, has_terms;
};

}  // namespace anyblas
