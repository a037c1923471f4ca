// Division for triangular solves, which must not overflow where the quotient does not.
#pragma once

#include "args/element.hpp"

namespace anyblas {

template <class T>
constexpr Real<T> largest_part(T value) {
    if constexpr (is_complex_v<T>) {
        return max(largest_part(value.re), largest_part(value.im));
    } else {
        return value < 0 ? -value : value;
    }
}

// Whether the reciprocal, and the square of a complex number's modulus, are far from underflow and overflow.
template <class T>
constexpr bool has_safe_reciprocal(T value) {
    constexpr Real<T> limit = sizeof(Real<T>) == 4 ? 0x1p60 : 0x1p500;
    return largest_part(value) > 1 / limit && largest_part(value) < limit;
}

// Only where has_safe_reciprocal holds.
template <class T>
constexpr T reciprocal(T value) {
    if constexpr (is_complex_v<T>) {
        const Real<T> factor = 1 / (value.re * value.re + value.im * value.im);
        return {value.re * factor, -value.im * factor};
    } else {
        return 1 / value;
    }
}

template <class T>
constexpr T divide(T dividend, T divisor) {
    if constexpr (is_complex_v<T>) {
        const Real<T> scale = largest_part(divisor);
        return T{dividend.re / scale, dividend.im / scale} * reciprocal(T{divisor.re / scale, divisor.im / scale});
    } else {
        return dividend / divisor;
    }
}

}  // namespace anyblas
