// Element-wise work on matrices (geam, dgmm, copies), and geam_ex.
#pragma once

#include "args/level3.hpp"
#include "blas/context.hpp"

namespace anyblas {

// C may have either majorness.
void map_matrix(Context& context, MatrixMapArgs args);

// C = beta C, where a beta of 0 does not read C.
inline void scale_matrix(Context& context, const Scalar& beta, const Matrix& c, i64 batch) {
    if (!beta.is_known(1)) map_matrix(context, {.alpha = Scalar::of(0), .beta = beta, .b = c, .c = c, .batch = batch});
}

// Writes every element of `from`, stored or not. Entries for which `needed` is 0 are skipped.
inline void copy_matrix(Context& context, const Structured& from, const Matrix& to, i64 batch,
                        const Scalar& needed = Scalar::of(1)) {
    map_matrix(context, {.alpha = Scalar::of(1), .a = from, .c = to, .batch = batch, .needed = needed});
}

void min_product(Context& context, const MinProductArgs& args);

// A batch of column-major matrices in scratch, whose columns start on 16 bytes as the fastest GEMM kernels want.
class ScratchMatrix {
public:
    // Saturates rather than overflow.
    static i64 bytes(Type type, i64 rows, i64 cols, i64 batch);

    ScratchMatrix(Context& context, Type type, i64 rows, i64 cols, i64 batch);

    // False if there is no room.
    explicit operator bool() const { return static_cast<bool>(lease_); }
    const Matrix& view() const { return view_; }

private:
    Scratch::Lease lease_;
    Matrix view_;
};

}  // namespace anyblas
