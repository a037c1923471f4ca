// Views: how routines and kernels see a caller's memory. They carry their element type as a value, so that
// only kernels are templates.
#pragma once

#include "args/element.hpp"

namespace anyblas {

enum class Fill : u8 { full, upper, lower };

constexpr Fill transposed(Fill fill) {
    return fill == Fill::upper ? Fill::lower : fill == Fill::lower ? Fill::upper : fill;
}
constexpr bool is_inside(Fill fill, i64 row, i64 col) {
    return fill == Fill::full || (fill == Fill::upper ? row <= col : row >= col);
}

// Where each entry of a batch starts. A plain call is a batch of one.
struct Batch {
    void* base = nullptr;  // the first entry, or a device array of pointers when `indirect`
    i64 stride = 0;        // elements between entries; 0 shares one entry
    i64 offset = 0;        // elements added to every entry
    Type type = Type::none;
    bool indirect = false;

    // Reads the pointer array, so only kernels may call it on an indirect batch.
    template <class T>
    T* entry(i64 index) const {
        return (indirect ? static_cast<T* const*>(base)[index] : static_cast<T*>(base) + index * stride) + offset;
    }

    Batch from_entry(i64 first) const {
        Batch rest = *this;
        if (indirect) {
            rest.base = static_cast<void**>(base) + first;
        } else {
            rest.offset += first * stride;
        }
        return rest;
    }

    bool operator==(const Batch&) const = default;
};

// Element i is at i * increment from the entry's start; a negative increment is already folded into the offset.
struct Vector {
    Batch data;
    i64 size = 0;
    i64 increment = 1;
    bool conjugate = false;

    Vector slice(i64 first, i64 count) const {
        Vector part = *this;
        part.data.offset += first * increment;
        part.size = count;
        return part;
    }
};

// Element (i, j) is at i * row_stride + j * col_stride from the entry's start. One of the strides is 1.
struct Matrix {
    Batch data;
    i64 rows = 0, cols = 0;
    i64 row_stride = 1, col_stride = 0;
    bool conjugate = false;

    bool is_column_major() const { return row_stride == 1; }
    i64 leading_dimension() const { return is_column_major() ? col_stride : row_stride; }

    Matrix transposed() const { return {data, cols, rows, col_stride, row_stride, conjugate}; }
    Matrix conjugated() const { return {data, rows, cols, row_stride, col_stride, !conjugate}; }
    Matrix block(i64 row, i64 col, i64 height, i64 width) const {
        Matrix part{data, height, width, row_stride, col_stride, conjugate};
        part.data.offset += row * row_stride + col * col_stride;
        return part;
    }

    bool operator==(const Matrix&) const = default;
};

// alpha or beta: a value that the host has read, or an address that only a kernel may read.
struct Scalar {
    c64 value{0, 0};  // holds every scalar type exactly
    const void* address = nullptr;
    i64 stride = 0;          // elements between the scalars of consecutive batch entries
    Type type = Type::none;  // of what `address` points to
    bool conjugate = false;

    static constexpr Scalar of(f64 real) { return {{real, 0}}; }

    // False for a scalar on the device, whatever it holds.
    bool is_known(f64 real) const { return address == nullptr && value.re == real && value.im == 0; }

    Scalar conjugated() const { return {value, address, stride, type, !conjugate}; }
    Scalar from_entry(i64 first) const {
        const void* rest = address ? static_cast<const char*>(address) + first * stride * size_of(type) : nullptr;
        return {value, rest, stride, type, conjugate};
    }

    template <class T>
    T get(i64 entry) const {
        return conjugate_if(conjugate, address ? read<T>(entry * stride) : convert<T>(value));
    }

    // By bits, as the sign of a zero may show in a result.
    bool operator==(const Scalar& other) const {
        const auto bits = [](f64 part) { return __builtin_bit_cast(u64, part); };
        return bits(value.re) == bits(other.value.re) && bits(value.im) == bits(other.value.im) &&
               address == other.address && stride == other.stride && type == other.type && conjugate == other.conjugate;
    }

private:
    // A scalar is stored as T or as something narrower: 16 bits under f32, a real under a complex.
    template <class T>
    T read(i64 index) const {
        if constexpr (is_same<Real<T>, f32>) {
            if (type == Type::f16) return convert<T>(static_cast<const f16*>(address)[index]);
            if (type == Type::bf16) return convert<T>(static_cast<const bf16*>(address)[index]);
        }
        if constexpr (is_same<Real<T>, f64>) {
            if (type == Type::f32) return convert<T>(static_cast<const f32*>(address)[index]);
        }
        if constexpr (is_complex_v<T>) {
            if (!is_complex(type)) return convert<T>(static_cast<const Real<T>*>(address)[index]);
        }
        return static_cast<const T*>(address)[index];
    }
};

}  // namespace anyblas
