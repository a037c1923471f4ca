// Level 1 and its _ex forms. A negative size is an empty problem here, and an increment may be 0.
#include "blas/level1.hpp"

#include "api/checks.hpp"
#include "api/routines.hpp"

namespace anyblas::api {
namespace {

Memory memory_of(const Handle& handle) { return handle.has_host_scalars() ? Memory::host : Memory::device; }

bool is_empty(const Call& call) { return call.n <= 0 || call.batch <= 0; }

bool is_countable(const Call& call) { return holds_vector(call, call.x, call.n) && holds_vector(call, call.y, call.n); }

// Functions that have their types in their names need no test.
bool has_types(const Call& call, const Array& first, const Array& second, std::string_view allowed) {
    return !call.is_ex || are_types_among(first.type, second.type, call.compute_type, allowed);
}

rocblas_status map(Handle& handle, const Call& call, MapKind kind, const Scalar& alpha = {}, const Scalar& sine = {}) {
    if (!is_countable(call)) return rocblas_status_invalid_size;
    const Vector x = vector_of(call, call.x, call.n), y = kind == MapKind::scale ? x : vector_of(call, call.y, call.n);
    map_vectors(handle.context, {kind, x, y, call.batch, alpha, sine});
    return rocblas_status_success;
}

rocblas_status move(Handle& handle, const Call& call, MapKind kind) {
    if (is_empty(call)) return rocblas_status_success;
    if (!call.x.data || !call.y.data) return rocblas_status_invalid_pointer;
    return map(handle, call, kind);
}

// `is_variant` makes dot dotc, and iamax iamin.
rocblas_status reduce(Handle& handle, const Call& call, Reduction reduction, std::string_view ex_types,
                      bool is_variant = false) {
    const bool is_dot = reduction == Reduction::dot;
    if (!call.result.data) return is_dot && call.batch <= 0 ? rocblas_status_success : rocblas_status_invalid_pointer;
    if (call.batch <= 0) return rocblas_status_success;

    const Type result_type = reduction == Reduction::extreme && call.is_64 ? Type::i64 : element_type(call.result.type);
    if (call.n <= 0 || (!is_dot && call.x.ld <= 0)) {
        i64 bytes = 0;
        if (result_type == Type::none) return rocblas_status_not_implemented;
        if (__builtin_mul_overflow(call.batch, size_of(result_type), &bytes)) return rocblas_status_invalid_size;
        zero_results(handle.context, call.result.data, bytes, memory_of(handle));
        return rocblas_status_success;
    }
    const Array& y = is_dot ? call.y : call.x;
    if (!call.x.data || !y.data) return rocblas_status_invalid_pointer;
    if (call.x.type != y.type || !has_types(call, call.x, call.result, ex_types)) return rocblas_status_not_implemented;
    if (!is_countable(call)) return rocblas_status_invalid_size;

    ReduceArgs args{vector_of(call, call.x, call.n), vector_of(call, y, call.n), call.batch, call.result.data,
                    result_type};
    (is_dot ? args.x.conjugate : args.finds_smallest) = is_variant;
    anyblas::reduce(handle.context, reduction, args, memory_of(handle));
    return rocblas_status_success;
}

constexpr std::string_view dot_ex_types = "sss ddd hhs bbs hhh sdd ccc zzz";

// `operands` are those of RotationArgs, in its order.
rocblas_status find_rotations(Handle& handle, const Call& call, std::initializer_list<const Array*> operands) {
    if (call.batch <= 0) return rocblas_status_success;
    Batch batches[5];
    Batch* next = batches;
    for (const Array* operand : operands) {
        if (!operand->data) return rocblas_status_invalid_pointer;
        if (!holds_vector(call, *operand, 1)) return rocblas_status_invalid_size;
        *next++ = batch_of(call, *operand);
    }
    const auto& [a, b, c, s, rotm] = batches;
    anyblas::find_rotations(handle.context, {a, b, c, s, rotm, call.batch}, memory_of(handle));
    return rocblas_status_success;
}

}  // namespace

rocblas_status axpy(Handle& handle, const Call& call) {
    if (is_empty(call)) return rocblas_status_success;
    const Scalars scalars = check_pointers(handle, call, {.inputs = {&call.x}, .output = call.y, .fixed_beta = 1});
    if (scalars.early) return *scalars.early;
    if (call.x.type != call.y.type || !has_types(call, call.alpha, call.x, "sss ddd hhs shs bbs sbs hhh ccc zzz")) {
        return rocblas_status_not_implemented;
    }
    return map(handle, call, MapKind::axpy, scalars.alpha);
}

rocblas_status scal(Handle& handle, const Call& call) {
    if (is_empty(call) || call.x.ld <= 0) return rocblas_status_success;
    if (!call.alpha.data || (!call.x.data && !call.is_ex)) return rocblas_status_invalid_pointer;
    const Scalar alpha = scalar_of(handle, call, call.alpha);
    if (alpha.is_known(1)) return rocblas_status_success;
    if (!call.x.data) return rocblas_status_invalid_pointer;
    if (!has_types(call, call.alpha, call.x, "sss ddd hhs shs bbs sbs hhh ccc zzz scc dzz"))
        return rocblas_status_not_implemented;
    return map(handle, call, MapKind::scale, alpha);
}

rocblas_status copy(Handle& handle, const Call& call) { return move(handle, call, MapKind::copy); }

rocblas_status swap(Handle& handle, const Call& call) { return move(handle, call, MapKind::swap); }

rocblas_status rot(Handle& handle, const Call& call) {
    if (is_empty(call)) return rocblas_status_success;
    if (!call.x.data || !call.y.data || !call.c.data || !call.s.data) return rocblas_status_invalid_pointer;
    if (call.x.type != call.y.type || !has_types(call, call.x, call.s, "sss ddd hhs bbs ccc csc zzz zdz")) {
        return rocblas_status_not_implemented;
    }
    return map(handle, call, MapKind::rotate, scalar_of(handle, call, call.c), scalar_of(handle, call, call.s));
}

rocblas_status rotm(Handle& handle, const Call& call) {
    if (is_empty(call)) return rocblas_status_success;
    if (!call.param.data) return rocblas_status_invalid_pointer;
    if (!holds_vector(call, call.param, 1)) return rocblas_status_invalid_size;
    const Batch numbers = batch_of(call, call.param);
    if (handle.has_host_scalars() && is_identity_rotm(numbers, call.batch)) return rocblas_status_success;
    if (!call.x.data || !call.y.data) return rocblas_status_invalid_pointer;
    if (!is_countable(call)) return rocblas_status_invalid_size;
    rotate_modified(handle.context, vector_of(call, call.x, call.n), vector_of(call, call.y, call.n), call.batch,
                    numbers, memory_of(handle));
    return rocblas_status_success;
}

rocblas_status rotg(Handle& handle, const Call& call) {
    return find_rotations(handle, call, {&call.a, &call.b, &call.c, &call.s});
}

rocblas_status rotmg(Handle& handle, const Call& call) {
    return find_rotations(handle, call, {&call.a, &call.b, &call.x, &call.y, &call.param});
}

rocblas_status dot(Handle& handle, const Call& call) { return reduce(handle, call, Reduction::dot, dot_ex_types); }

rocblas_status dotc(Handle& handle, const Call& call) {
    return reduce(handle, call, Reduction::dot, dot_ex_types, /*is_variant=*/true);
}

rocblas_status asum(Handle& handle, const Call& call) { return reduce(handle, call, Reduction::asum, {}); }

rocblas_status nrm2(Handle& handle, const Call& call) {
    return reduce(handle, call, Reduction::nrm2, "sss ddd hhs bbs css zdd");
}

rocblas_status iamax(Handle& handle, const Call& call) { return reduce(handle, call, Reduction::extreme, {}); }

rocblas_status iamin(Handle& handle, const Call& call) {
    return reduce(handle, call, Reduction::extreme, {}, /*is_variant=*/true);
}

}  // namespace anyblas::api
