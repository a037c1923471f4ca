#include "netlib/row_major.hpp"

#include <cstdlib>
#include <utility>

namespace anyblas::netlib {
namespace {

template <class T>
void conjugate_as(void* to, i64 to_step, const void* from, i64 from_step, i64 size) {
    for (i64 i = 0; i < size; ++i) {
        static_cast<T*>(to)[i * to_step] = conjugate_if(true, static_cast<const T*>(from)[i * from_step]);
    }
}

// In the order of addresses, so a backward vector stays one.
void conjugate(void* to, i64 to_step, const Array& from, i64 size) {
    const auto convert = from.type == rocblas_datatype_f32_c ? conjugate_as<c32> : conjugate_as<c64>;
    convert(to, std::abs(to_step), from.data, std::abs(from.ld), size);
}

}  // namespace

ColumnMajorTwin::ColumnMajorTwin(const Entry& entry, const Call& row_major) : call(row_major) {
    const bool has_complex_a = is_complex(element_type(call.a.type));
    const bool is_adjoint = has_complex_a && call.trans_a == rocblas_operation_conjugate_transpose;
    const auto flip_transpose = [&](int transposed) {
        call.trans_a = call.trans_a == rocblas_operation_none ? transposed : rocblas_operation_none;
    };
    if (entry.function.has(Field::m)) std::swap(call.m, call.n);
    if (entry.function.has(Field::uplo)) {
        call.uplo = call.uplo == rocblas_fill_upper ? rocblas_fill_lower : rocblas_fill_upper;
    }

    switch (entry.shape) {
        case Shape::general:
        case Shape::square:
            std::swap(call.kl, call.ku);
            if (entry.function.has(Field::trans_a)) flip_transpose(rocblas_operation_transpose);
            if (!is_adjoint && !entry.is_hermitian) break;
            conjugate_scalar(call.alpha, alpha_);
            conjugate_scalar(call.beta, beta_);
            conjugate_vectors(entry, call.n, entry.shape == Shape::general ? call.m : call.n);
            break;
        case Shape::outer:
            std::swap(call.x, call.y);
            if (entry.is_hermitian) conjugate_vectors(entry, call.m, call.n);
            break;
        case Shape::product:
            std::swap(call.a, call.b);
            std::swap(call.trans_a, call.trans_b);
            break;
        case Shape::beside: call.side = call.side == rocblas_side_left ? rocblas_side_right : rocblas_side_left; break;
        case Shape::rank_k:
            flip_transpose(entry.is_hermitian ? rocblas_operation_conjugate_transpose : rocblas_operation_transpose);
            if (entry.is_hermitian) conjugate_scalar(call.alpha, alpha_);
            break;
        case Shape::vectors: break;
    }
}

ColumnMajorTwin::~ColumnMajorTwin() {
    if (output_.data) conjugate(output_.data, output_.ld, output_, output_size_);
}

void ColumnMajorTwin::conjugate_scalar(Array& scalar, c64& copy) {
    if (!scalar.data || !is_complex(element_type(scalar.type))) return;
    conjugate(&copy, 1, scalar, 1);
    scalar.data = &copy;
}

void ColumnMajorTwin::conjugate_vectors(const Entry& entry, i64 x_size, i64 y_size) {
    if (x_size == 0 || y_size == 0) return;
    for (const Argument& argument : entry.function.arguments) {
        const bool is_x = argument.array == &Call::x;
        if (argument.field != Field::data || (!is_x && argument.array != &Call::y)) continue;
        Array& vector = call.*argument.array;
        const i64 size = is_x ? x_size : y_size;
        if (!vector.data) continue;
        if (argument.access == Access::in) {
            std::vector<char>& copy = is_x ? x_ : y_;
            copy.resize(size * size_of(element_type(vector.type)));
            conjugate(copy.data(), 1, vector, size);
            vector.data = copy.data();
            vector.ld = vector.ld < 0 ? -1 : 1;
        } else {
            conjugate(vector.data, vector.ld, vector, size);
            output_ = vector;
            output_size_ = size;
        }
    }
}

}  // namespace anyblas::netlib
