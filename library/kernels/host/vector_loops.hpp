// Level 1's loops over contiguous elements, for callers whose vectors are too short to be worth a launch.
#pragma once

#include "args/level1_arithmetic.hpp"
#include "host/kernel.hpp"

namespace anyblas::host {

// Reals that four of the widest vectors hold.
inline constexpr int key_grain = 64;

// Defined for s, d, c and z. Lengths count reals; host/level1_simd.hpp has the details.
template <class T>
struct VectorLoops {
    using R = Real<T>;
    explicit VectorLoops(Isa isa);

    void (*map)(const ElementMap<T>& map, R* x, R* y, i64 reals);
    T (*dot)(const R* x, const R* y, i64 reals, bool conjugate_x);
    R (*asum)(const R* x, i64 reals);
    R (*largest)(const R* x, i64 reals, R sign);
};

}  // namespace anyblas::host
