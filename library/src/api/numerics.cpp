#include "api/numerics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "api/checks.hpp"
#include "runtime/error.hpp"

namespace anyblas {
namespace {

// The elements of an operand that count: (i, j) is at i + j * pitch from `start`, if -above <= i - j <= below.
struct Region {
    i64 rows = 0, cols = 0, pitch = 0;
    i64 below = rows, above = cols;
    i64 start = 0;
    int growth = 0;  // of the pitch from one column to the next, in packed storage
    bool is_triangle = false, has_real_diagonal = false;

    i64 column_start(i64 j) const { return start + j * pitch + growth * j * (j + 1) / 2; }
};

Region general(const Array& array, i64 rows, i64 cols, int operation = rocblas_operation_none) {
    return operation == rocblas_operation_none ? Region{rows, cols, array.ld} : Region{cols, rows, array.ld};
}

Region triangle(const Call& call, i64 order, i64 pitch, i64 diagonals) {
    const i64 other = call.diag == rocblas_diagonal_unit ? -1 : 0;
    const bool is_lower = call.uplo == rocblas_fill_lower;
    return {order, order, pitch, is_lower ? diagonals : other, is_lower ? other : diagonals, 0, 0, true};
}

// The shapes follow from which arguments a function has, so that a new routine needs nothing here.
Region region_of_a(const Function& function, const Call& call) {
    const i64 m = call.m, n = call.n, ld = call.a.ld;
    const bool is_level_2 = function.has(Field::data, &Call::x), is_upper = call.uplo == rocblas_fill_upper;
    if (function.has(Field::kl)) return {m, n, ld - 1, call.kl, call.ku, call.ku};
    if (function.has(Field::k) && !is_level_2)
        return general(call.a, function.has(Field::m) ? m : n, call.k, call.trans_a);
    if (!function.has(Field::uplo)) return general(call.a, m, n, is_level_2 ? rocblas_operation_none : call.trans_a);

    const i64 order = function.has(Field::side) && call.side == rocblas_side_left ? m : n;
    Region region = triangle(call, order, ld, order);
    if (function.has(Field::k)) {
        region = triangle(call, n, ld - 1, call.k);
        region.start = is_upper ? call.k : 0;
    } else if (!function.has(Field::ld, &Call::a)) {
        region.pitch = is_upper ? 0 : n;
        region.growth = is_upper ? 1 : -1;
    }
    return region;
}

Region region_of_vector(const Function& function, const Call& call, Array Call::* member) {
    const i64 increment = (call.*member).ld;
    // Routines of a single vector do nothing with such an increment.
    if (increment <= 0 && !function.has(Field::data, &Call::y) && !function.has(Field::data, &Call::a)) return {};
    bool has_m = false;
    if (function.has(Field::side)) {
        has_m = call.side == rocblas_side_left;
    } else if (function.has(Field::m)) {
        const bool x_has_m = !function.has(Field::trans_a) || call.trans_a != rocblas_operation_none;
        has_m = x_has_m == (member == &Call::x);
    }
    const i64 size = has_m ? call.m : call.n;
    return increment == 1 || increment == -1 ? Region{size, 1} : Region{1, size, std::abs(increment)};
}

Region region_of(const Function& function, const Call& call, const Argument& argument) {
    const Array& array = call.*argument.array;
    // Parts of rotm's param are unused, trsm_ex's invA is not read, and results are not arrays.
    if (argument.place != Place::array)
        return argument.place == Place::scalars && argument.array != &Call::param ? Region{1, 1} : Region{};
    if (argument.array == &Call::a) return region_of_a(function, call);
    if (argument.array == &Call::x || argument.array == &Call::y)
        return region_of_vector(function, call, argument.array);
    if (argument.array == &Call::inverse && argument.access == Access::in) return {};
    if (argument.array == &Call::b && function.has(Field::k)) {
        return function.has(Field::trans_b) ? general(array, call.k, call.n, call.trans_b)
                                            : general(array, call.n, call.k, call.trans_a);
    }
    if (!function.has(Field::m)) return triangle(call, call.n, array.ld, call.n);
    return general(array, call.m, call.n, argument.array == &Call::b ? call.trans_b : rocblas_operation_none);
}

// The scalar that keeps an input from being read when it is 0, if there is one.
const Array* factor_of(const Function& function, const Call& call, const Argument& argument) {
    const bool is_geam = function.has(Field::trans_b) && !function.has(Field::k);
    const bool is_addend = argument.access == Access::inout || argument.array == (is_geam ? &Call::b : &Call::c);
    if (is_addend && function.has(Field::data, &Call::beta)) return &call.beta;
    return !is_addend || function.has(Field::side) ? &call.alpha : nullptr;
}

struct Findings {
    bool nan = false, zero = false, inf = false, subnormal = false;

    void add(const char* element, Type type) {
        const Type real = real_type(type);
        const f64 least_normal = real == Type::f16   ? 0x1p-14
                                 : real == Type::f64 ? std::numeric_limits<f64>::min()
                                                     : std::numeric_limits<f32>::min();
        const c64 value = api::read_value(element, type);
        zero |= value == c64{0, 0};
        for (const f64 part : {value.re, value.im}) {
            nan |= std::isnan(part);
            inf |= std::isinf(part);
            subnormal |= part != 0 && std::abs(part) < least_normal;
        }
    }
};

void fetch(Context& context, void* to, const void* from, size_t row_bytes, size_t rows = 1, size_t pitch = 0) {
    context.device().copy({to, row_bytes, from, max(pitch, row_bytes), row_bytes, rows}, context.stream);
    context.device().synchronize(context.stream);
}

void scan_entry(Context& context, const char* entry, Type type, Region region, Findings& findings) {
    const i64 size = size_of(type);
    std::vector<char> buffer;
    const auto scan = [&](i64 row, i64 col, i64 length, i64 runs) {
        buffer.resize(length * runs * size);
        fetch(context, buffer.data(), entry + (region.column_start(col) + row) * size, length * size, runs,
              region.pitch * size);
        if (region.has_real_diagonal && col >= row && col < row + length) {
            std::fill_n(&buffer[(col - row) * size + size / 2], size / 2, 0);
        }
        for (size_t at = 0; at < buffer.size(); at += size) findings.add(&buffer[at], type);
    };
    if (region.pitch == 0 && region.growth == 0 && region.rows == 1) region.cols = 1;  // an increment of 0

    // Whole columns travel together, in pieces that bound the buffer.
    constexpr i64 piece = i64{1} << 20;
    const bool is_whole = !region.is_triangle && region.below >= region.rows && region.above >= region.cols &&
                          region.pitch >= region.rows;
    const i64 together = is_whole ? max<i64>(piece / region.rows, 1) : 1;
    for (i64 j = 0; j < region.cols; j += together) {
        const i64 first = is_whole ? 0 : max<i64>(j - region.above, 0),
                  end = is_whole ? region.rows : min(j + region.below + 1, region.rows);
        for (i64 i = first; i < end; i += piece) scan(i, j, min(piece, end - i), min(together, region.cols - j));
    }
}

Findings scan_argument(Handle& handle, const Function& function, const Call& call, const Argument& argument,
                       Moment moment) {
    const Array& array = call.*argument.array;
    const Type type = element_type(array.type);
    Region region = region_of(function, call, argument);
    region.has_real_diagonal = region.is_triangle && function.statement[0] == 'h';  // hemv, hpr, herk, ...
    const Array* factor = moment == Moment::before ? factor_of(function, call, argument) : nullptr;
    Findings findings;
    if (!array.data || region.rows <= 0 || region.cols <= 0 || type == Type::none || type == Type::i8 ||
        type == Type::i32)
        return findings;

    for (i64 index = 0; index < call.batch; ++index) {
        if (factor && factor->data) {
            Scalar scalar = api::scalar_of(handle, call, *factor).from_entry(index);
            scalar.stride = 0;
            if (api::fetched(handle.context, scalar).is_known(0)) continue;
        }
        const char* entry = static_cast<const char*>(array.data) + index * array.stride * size_of(type);
        if (call.form == Form::batched)
            fetch(handle.context, &entry, static_cast<void**>(array.data) + index, sizeof entry);
        scan_entry(handle.context, entry, type, region, findings);
    }
    return findings;
}

}  // namespace

bool passes_numerics_check(Handle& handle, const Function& function, const Call& call, Moment moment) {
    const auto is_on = [&](rocblas_check_numerics_mode bit) { return (handle.check_numerics & bit) != 0; };
    const bool is_input = moment == Moment::before;
    bool passes = true;
    for (const Argument& argument : function.arguments) {
        if (argument.field != Field::data || (argument.place != Place::array && argument.place != Place::scalars) ||
            argument.access == (is_input ? Access::out : Access::in)) {
            continue;
        }
        const Findings found = scan_argument(handle, function, call, argument, moment);
        const bool is_abnormal =
            found.nan || found.inf || (found.subnormal && !is_on(rocblas_check_numerics_mode_only_nan_inf));
        if (is_on(rocblas_check_numerics_mode_info) || (is_abnormal && is_on(rocblas_check_numerics_mode_warn))) {
            warn(fmt::format("{}: {} {}: has_NaN {:d} has_zero {:d} has_Inf {:d} has_denorm {:d}", function.name,
                             is_input ? "input" : "output", argument.name, found.nan, found.zero, found.inf,
                             found.subnormal));
        }
        passes &= !(is_abnormal && is_on(rocblas_check_numerics_mode_fail));
    }
    return passes;
}

}  // namespace anyblas
