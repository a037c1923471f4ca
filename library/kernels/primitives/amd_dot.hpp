// Products of the two or four elements that share a register, with a portable form where the instruction is missing.
#pragma once

#include "primitives/amd_capabilities.hpp"
#include "primitives/amd_registers.hpp"

namespace anyblas::gpu {

// The sum's type tells the elements': f16 under f32, i8 under i32.
inline f32 dot_add(u32 a, u32 b, f32 sum) {
#if ANYBLAS_AMD_DOT2
    return __builtin_amdgcn_fdot2(as<f16>(a), as<f16>(b), sum, false);
#else
    return multiply_add<f32>(as<f16>(a)[1], as<f16>(b)[1], multiply_add<f32>(as<f16>(a)[0], as<f16>(b)[0], sum));
#endif
}

// Wraps around.
inline i32 dot_add(u32 a, u32 b, i32 sum) {
#if ANYBLAS_AMD_DOT4 == 2
    return __builtin_amdgcn_sudot4(true, as<i32>(a), true, as<i32>(b), sum, false);
#elif ANYBLAS_AMD_DOT4 == 1
    return __builtin_amdgcn_sdot4(as<i32>(a), as<i32>(b), sum, false);
#else
    ANYBLAS_UNROLL
    for (int i = 0; i < 4; ++i) sum = multiply_add<i32>(as<i8>(piece<1>(a, i)), as<i8>(piece<1>(b, i)), sum);
    return sum;
#endif
}

// Two separate sums in f16: one instruction from Vega on, and two before.
inline Registers<f16, 2> dot_add(u32 a, u32 b, Registers<f16, 2> sums) { return as<f16>(a) * as<f16>(b) + sums; }

}  // namespace anyblas::gpu
