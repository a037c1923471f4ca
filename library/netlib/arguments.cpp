#include "netlib/arguments.hpp"

#include <cstring>

#include "api/checks.hpp"
#include "netlib/xerbla.hpp"

namespace anyblas::netlib {
namespace {

Extent stored(i64 rows, i64 cols, int operation) {
    return operation == rocblas_operation_none ? Extent{rows, cols} : Extent{cols, rows};
}

bool is_legal_transpose(const Entry& entry, const Call& call) {
    if (entry.shape != Shape::rank_k || !is_complex(element_type(call.a.type))) return api::is_operation(call.trans_a);
    return call.trans_a == rocblas_operation_none ||
           call.trans_a == (entry.is_hermitian ? rocblas_operation_conjugate_transpose : rocblas_operation_transpose);
}

bool is_legal_step(const Entry& entry, Caller caller, const Call& call, Array Call::* array) {
    const i64 step = (call.*array).ld;
    if (array == &Call::x || array == &Call::y) return step != 0;
    if (!entry.is_level3() && (entry.function.has(Field::k) || entry.function.has(Field::kl))) {
        return step > call.k + call.kl + call.ku;
    }
    const Extent extent = extent_of(entry, call, array);
    return step >= max<i64>(1, caller == Caller::row_major ? extent.cols : extent.rows);
}

bool is_legal(const Entry& entry, Caller caller, const Call& call, const Argument& argument) {
    switch (argument.field) {
        case Field::trans_a: return is_legal_transpose(entry, call);
        case Field::trans_b: return api::is_operation(call.trans_b);
        case Field::uplo: return call.uplo == rocblas_fill_upper || call.uplo == rocblas_fill_lower;
        case Field::side: return call.side == rocblas_side_left || call.side == rocblas_side_right;
        case Field::diag: return call.diag == rocblas_diagonal_non_unit || call.diag == rocblas_diagonal_unit;
        case Field::m: return call.m >= 0;
        case Field::n: return call.n >= 0;
        case Field::k: return call.k >= 0;
        case Field::kl: return call.kl >= 0;
        case Field::ku: return call.ku >= 0;
        case Field::ld: return is_legal_step(entry, caller, call, argument.array);
        default: return true;
    }
}

// `position` counts from 1, without CBLAS's layout, which is 0.
[[gnu::cold]] void report(const Entry& entry, Caller caller, int position) {
    if (caller == Caller::fortran) return xerbla_(entry.fortran_name, &position, std::strlen(entry.fortran_name));
    // While this is set, a handler written for netlib's CBLAS takes the position for that of a transposed call.
    RowMajorStrg = 0;
    cblas_xerbla(entry.shape == Shape::vectors ? position : position + 1, entry.cblas_name, "");
}

template <class IsFault>
bool report_first(const Entry& entry, Caller caller, IsFault is_fault) {
    for (int position = 1; const Argument& argument : entry.function.arguments) {
        if (is_fault(argument)) return report(entry, caller, position), true;
        ++position;
    }
    return false;
}

}  // namespace

Extent extent_of(const Entry& entry, const Call& call, Array Call::* matrix) {
    const i64 m = entry.shape == Shape::product && !entry.function.has(Field::m) ? call.n : call.m;
    switch (entry.shape) {
        case Shape::square: return {call.n, call.n};
        case Shape::product:
            if (matrix == &Call::c) return {m, call.n};
            return matrix == &Call::a ? stored(m, call.k, call.trans_a) : stored(call.k, call.n, call.trans_b);
        case Shape::beside:
            if (matrix != &Call::a) return {m, call.n};
            return call.side == rocblas_side_left ? Extent{m, m} : Extent{call.n, call.n};
        case Shape::rank_k: return matrix == &Call::c ? Extent{call.n, call.n} : stored(call.n, call.k, call.trans_a);
        default: return {m, call.n};
    }
}

bool accept_arguments(const Entry& entry, Caller caller, const Call& call) {
    if (entry.shape == Shape::vectors) return true;
    if (caller == Caller::illegal_layout) return report(entry, caller, 0), false;
    return !report_first(entry, caller,
                         [&](const Argument& argument) { return !is_legal(entry, caller, call, argument); });
}

void report_null_pointer(const Entry& entry, Caller caller, const Call& call) {
    report_first(entry, caller, [&](const Argument& argument) {
        return argument.field == Field::data && (call.*argument.array).data == nullptr;
    });
}

}  // namespace anyblas::netlib
