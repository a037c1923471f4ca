// The host's level 2 loops, which go down the columns of any storage.
#pragma once

#include "args/level2.hpp"
#include "host/kernel.hpp"

namespace anyblas::host {

// Contiguous elements of a vector, from element `first` on; or none.
template <class T>
struct Window {
    T* data = nullptr;
    i64 first = 0;

    T* at(i64 index) const { return data + (index - first); }
};

// The part of a matrix's band that lies within these rows and columns.
struct Block {
    Interval rows, cols;
};

// sums += A x_of_cols, and dots += A^T x_of_rows. Either half is left out if its windows are none.
template <class T>
struct BlockProduct {
    Window<const T> x_of_cols;
    Window<T> sums;
    Window<const T> x_of_rows;
    Window<T> dots;
    bool conjugate = false;  // A, in the dot products
};

// Defined for s, d, c and z, and but for `update` for f16 and bf16 under f32.
template <class Input, class T>
struct Columns {
    explicit Columns(Isa isa);

    void (*multiply)(const StoredMatrix& a, const Input* data, const Block& block, const BlockProduct<T>& product);
    // y = alpha sums + beta y, which is not read where beta is 0.
    void (*finish)(T alpha, const T* sums, T beta, T* y, i64 count);
    void (*update)(const RankUpdate& update, T* data, const Block& block, T alpha, const T* x, const T* y) = nullptr;
};

}  // namespace anyblas::host
