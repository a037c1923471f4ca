// Reads a symmetric, Hermitian, triangular or general matrix in runs, where Structured::element takes one at a time.
#pragma once

#include <algorithm>

#include "args/structured.hpp"

namespace anyblas::host {

// `to` may be `from`.
template <class T>
void copy_run(T* to, const T* from, i64 step, i64 count, bool conjugate) {
    if (is_complex_v<T> && conjugate) {
        for (i64 i = 0; i < count; ++i) to[i] = conjugate_if(true, from[i * step]);
    } else if (step == 1) {
        __builtin_memmove(to, from, count * sizeof(T));
    } else {
        for (i64 i = 0; i < count; ++i) to[i] = from[i * step];
    }
}

// Writes `count` elements of a column, stored or not, from `row` down.
template <class T>
void write_out(T* to, const Structured& a, const T* entry, i64 row, i64 col, i64 count) {
    const Matrix& stored = a.stored;
    const auto write_run = [&](i64 first, i64 end, bool is_stored) {
        if (first >= end) return;
        if (is_stored) {
            copy_run(to + (first - row), entry + first * stored.row_stride + col * stored.col_stride, stored.row_stride,
                     end - first, stored.conjugate);
        } else if (a.mirror == Mirror::zeros) {
            std::fill_n(to + (first - row), end - first, T{});
        } else {
            copy_run(to + (first - row), entry + col * stored.row_stride + first * stored.col_stride, stored.col_stride,
                     end - first, stored.conjugate != (a.mirror == Mirror::hermitian));
        }
    };
    const i64 end = row + count;
    if (a.fill == Fill::full) return write_run(row, end, true);
    write_run(row, min(col, end), a.fill == Fill::upper);
    if (row <= col && col < end) to[col - row] = a.element(entry, col, col, [](const T* address) { return *address; });
    write_run(max(row, col + 1), end, a.fill == Fill::lower);
}

}  // namespace anyblas::host
