// How alpha and beta are applied.
#pragma once

#include "args/element.hpp"

namespace anyblas {

// A real factor scales each part on its own, so that multiplying by 1 copies even an infinite number.
template <class T>
constexpr T scaled(T factor, T value) {
    if constexpr (is_complex_v<T>) {
        if (factor.im == 0) return {factor.re * value.re, factor.re * value.im};
    }
    return factor * value;
}

}  // namespace anyblas
