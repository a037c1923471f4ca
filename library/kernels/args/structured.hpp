// A view of a symmetric, Hermitian or triangular matrix, of which one triangle is stored.
#pragma once

#include "args/views.hpp"

namespace anyblas {

// What stands in the triangle that is not stored.
enum class Mirror : u8 { zeros, symmetric, hermitian };

// With Fill::full it is just the matrix.
struct Structured {
    Matrix stored;
    Fill fill = Fill::full;
    Mirror mirror = Mirror::zeros;
    bool unit_diagonal = false;

    i64 order() const { return stored.rows; }
    Structured transposed() const { return {stored.transposed(), anyblas::transposed(fill), mirror, unit_diagonal}; }
    Structured with(const Matrix& other) const { return {other, fill, mirror, unit_diagonal}; }
    bool operator==(const Structured&) const = default;

    // Reads, through read(address), only what is stored.
    template <class T, class Read>
    T element(const T* entry, i64 row, i64 col, Read read) const {
        const bool is_stored = is_inside(fill, row, col), is_hermitian = mirror == Mirror::hermitian;
        if (row == col && unit_diagonal) return convert<T>(1);
        if (!is_stored && mirror == Mirror::zeros) return {};
        const T value =
            read(entry + (is_stored ? row : col) * stored.row_stride + (is_stored ? col : row) * stored.col_stride);
        if (row == col && is_hermitian) return convert<T>(convert<Real<T>>(value));
        return conjugate_if(stored.conjugate != (is_hermitian && !is_stored), value);
    }
};

}  // namespace anyblas
