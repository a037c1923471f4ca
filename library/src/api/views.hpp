// From the arguments of a Call to the views that routines take.
#pragma once

#include <utility>

#include "api/call.hpp"
#include "api/handle.hpp"
#include "args/views.hpp"

namespace anyblas::api {

inline Fill fill_of(const Call& call) { return call.uplo == rocblas_fill_upper ? Fill::upper : Fill::lower; }

// Inlined so that a view is built where it is wanted, and not copied there.
[[gnu::always_inline]] inline Batch batch_of(const Call& call, const Array& array) {
    return {array.data, call.batch > 1 ? array.stride : 0, 0, element_type(array.type), call.form == Form::batched};
}

// With a negative increment the pointer is the address of the last element. A single element's increment is of no
// account, however large.
inline Vector vector_of(const Call& call, const Array& array, i64 size) {
    Vector vector{batch_of(call, array), size, size == 1 ? 1 : array.ld};
    if (array.ld < 0 && size > 0) vector.data.offset = (1 - size) * array.ld;
    return vector;
}

// op(A), which is `rows` by `cols`.
[[gnu::always_inline]] inline Matrix matrix_of(const Call& call, const Array& array, i64 rows, i64 cols,
                                               int operation = rocblas_operation_none) {
    Matrix matrix{batch_of(call, array), rows, cols, 1, array.ld};
    if (operation != rocblas_operation_none) std::swap(matrix.row_stride, matrix.col_stride);
    matrix.conjugate = operation == rocblas_operation_conjugate_transpose && is_complex(matrix.data.type);
    return matrix;
}

// The value at `address`, which is in host memory.
c64 read_value(const void* address, Type type);

// `array` is a member of `call` and is not null. In host pointer mode the scalar is read now, unless no routine takes
// its type. In device mode call.alpha and call.beta get the handle's batch strides.
Scalar scalar_of(const Handle& handle, const Call& call, const Array& array);

}  // namespace anyblas::api
