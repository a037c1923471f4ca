// A row-major matrix is the column-major transpose, so every row-major call has a column-major twin.
#pragma once

#include <vector>

#include "netlib/entry.hpp"

namespace anyblas::netlib {

// Some twins need conj(A) without a transpose, which no routine offers. They compute the conjugate of their result
// from conjugated scalars and vectors; the output is in its own form again when this object goes.
class ColumnMajorTwin {
public:
    ColumnMajorTwin(const Entry& entry, const Call& row_major);
    ColumnMajorTwin(const ColumnMajorTwin&) = delete;
    ColumnMajorTwin& operator=(const ColumnMajorTwin&) = delete;
    ~ColumnMajorTwin();

    Call call;

private:
    void conjugate_scalar(Array& scalar, c64& copy);
    void conjugate_vectors(const Entry& entry, i64 x_size, i64 y_size);

    c64 alpha_{}, beta_{};
    std::vector<char> x_, y_;
    Array output_;
    i64 output_size_ = 0;
};

}  // namespace anyblas::netlib
