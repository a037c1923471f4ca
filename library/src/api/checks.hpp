// The pieces of rocBLAS's argument checks. A routine tests enums (invalid_value), then sizes (invalid_size), returns
// success for an empty problem, and last tests pointers.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>

#include "api/views.hpp"

namespace anyblas::api {

inline bool is_operation(int value) {
    return value == rocblas_operation_none || value == rocblas_operation_transpose ||
           value == rocblas_operation_conjugate_transpose;
}

// Those that a function lacks have legal values, so this serves every routine.
inline bool has_legal_enums(const Call& call) {
    return is_operation(call.trans_a) && is_operation(call.trans_b) &&
           (call.uplo == rocblas_fill_upper || call.uplo == rocblas_fill_lower) &&
           (call.side == rocblas_side_left || call.side == rocblas_side_right) &&
           (call.diag == rocblas_diagonal_non_unit || call.diag == rocblas_diagonal_unit);
}

// Likewise.
inline bool has_negative_size(const Call& call) {
    return (call.m | call.n | call.k | call.kl | call.ku | call.batch) < 0;
}

// For each entry's `lines` runs of `length` elements, array.ld apart.
bool has_countable_bytes(const Call& call, const Array& array, double length, double lines);

// The same, but quick for a usual call: one entry of at most 2^28 by 2^28 elements has at most 2^60 bytes.
inline bool is_countable(const Call& call, const Array& array, i64 length, i64 lines) {
    const bool is_modest = call.batch == 1 && (length | lines | array.ld) >> 28 == 0;
    return is_modest || has_countable_bytes(call, array, length, lines);
}

// Whether the leading dimension holds an op(A) of `rows` by `cols` (without netlib's floor of 1), and the bytes of the
// whole batch can be counted in 64 bits.
inline bool holds_matrix(const Call& call, const Array& array, i64 rows, i64 cols,
                         int operation = rocblas_operation_none) {
    if (operation != rocblas_operation_none) std::swap(rows, cols);
    return array.ld >= rows && is_countable(call, array, rows, cols);
}
// Only the second of these, as any increment holds a vector.
inline bool holds_vector(const Call& call, const Array& array, i64 size) { return is_countable(call, array, 1, size); }
// Whether the products of level 3 can be counted in 64 bits.
bool has_countable_work(const Call& call, i64 m, i64 n, i64 k);

// Whether the three datatypes are among `allowed`, written like "hhs sss" (see Types).
bool are_types_among(int first, int second, int third, std::string_view allowed);

// For the statements of _ex functions that take only s, d, c and z.
bool has_classic_compute_type(const Call& call);

// The pointers of a routine that computes output = alpha f(inputs) + beta output.
struct Update {
    std::initializer_list<const Array*> inputs;  // needed unless alpha is 0
    const Array& output;
    bool has_terms = true;          // false for k = 0: alpha counts as 0, and may be null
    std::optional<f64> fixed_beta;  // for a function without beta: 1 for ger, 0 for trsm
    const Array* addend = nullptr;  // what beta multiplies in place of the output; needed unless beta is 0
};

struct Scalars {
    std::optional<rocblas_status> early;  // the call ends here: invalid_pointer, or success when nothing would change
    Scalar alpha, beta;
};

// Whether a null array is legal depends on the scalars, so only when one is null are device scalars fetched, which
// waits for the stream. If alpha is not known to be 0 afterwards, no input is null.
Scalars check_pointers(Handle& handle, const Call& call, const Update& update);

// The value of a scalar on the device. It stays unknown during a graph capture, and if the entries have one each.
Scalar fetched(Context& context, const Scalar& scalar);

}  // namespace anyblas::api
