// The host's level 2 loops: passes down a few columns at a time, over any storage.
#pragma once

#include "args/level2.hpp"
#include "host/kernel.hpp"

namespace anyblas::host {

// One pass down `length` elements of some columns. It adds them, scaled by `factors`, to `sums`, and adds their dot
// products with `x` to `dots`. Either half is left out if its pointers are null.
template <class Input, class T>
struct ColumnPass {
    static constexpr int most_columns = 4;

    const Input* columns[most_columns];
    i64 length;
    const T* factors;
    T* sums;
    const T* x;
    T* dots;
    bool conjugate;  // the columns, in the dot products
};

// Contiguous elements of a vector, from element `first` on; or none.
template <class T>
struct Window {
    T* data = nullptr;
    i64 first = 0;

    T* at(i64 index) const { return data ? data + (index - first) : nullptr; }
};

// sums += A x_of_cols, and dots += A^T x_of_rows.
template <class T>
struct BlockProduct {
    Window<const T> x_of_cols;
    Window<T> sums;
    Window<const T> x_of_rows;
    Window<T> dots;
    bool conjugate = false;
};

// Defined for s, d, c and z, and for f16 and bf16 under f32.
template <class Input, class T>
class Columns {
public:
    explicit Columns(Isa isa);

    // On the part of the band within these rows and columns.
    void multiply(const StoredMatrix& a, const Input* data, Interval rows, Interval cols,
                  const BlockProduct<T>& product) const;

    // sums += factor column
    void add(const Input* column, i64 length, T factor, T* sums) const { one_({{column}, length, &factor, sums}); }

private:
    void (*one_)(const ColumnPass<Input, T>&);
    void (*four_)(const ColumnPass<Input, T>&);
};

}  // namespace anyblas::host
