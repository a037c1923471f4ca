// The matrix instructions of CDNA (MFMA) and RDNA (WMMA), in one shape: a wave adds A B to a 16 x 16 block of sums.
// The 32 x 32 ones are no faster, and save no reads of shared memory.
//
// A wave is groups of 16 lanes. Lane l gives `inputs` elements of row l % 16 of A and of column l % 16 of B, and
// holds sums of column l % 16. Each group gives other values of k; which ones does not matter, as A and B agree.
#pragma once

#include "primitives/amd_capabilities.hpp"
#include "primitives/amd_registers.hpp"

namespace anyblas::gpu {

inline constexpr int matrix_side = 16;
inline constexpr int lane_groups = wave_size / matrix_side;
inline constexpr int sums_per_lane = matrix_side / lane_groups;
// On gfx11 the second group must repeat the first.
inline constexpr int input_groups = ANYBLAS_AMD_WMMA == 11 ? 1 : lane_groups;

// Sum i of group g is in row i * lane_groups + g where rows are `interleaved`, and else in row g * sums_per_lane + i.
template <class Input, class SumType, int Inputs, bool Interleaved = ANYBLAS_AMD_WMMA == 11>
struct MatrixShape {
    using Sum = SumType;
    using Sums = Registers<Sum, sums_per_lane>;
    using Operand = Bits<Inputs * sizeof(Input)>;
    static constexpr int inputs = Inputs;
    static constexpr bool interleaved = Interleaved;
};

// Defined for the types that the target has an instruction for.
template <class Input>
struct MatrixInstruction;

#if ANYBLAS_AMD_MFMA

template <>
struct MatrixInstruction<f32> : MatrixShape<f32, f32, 1> {
    static Sums run(Operand a, Operand b, Sums sums) {
        return __builtin_amdgcn_mfma_f32_16x16x4f32(as<Sum>(a), as<Sum>(b), sums, 0, 0, 0);
    }
};

#if ANYBLAS_AMD_MFMA >= 2
template <>
struct MatrixInstruction<f64> : MatrixShape<f64, f64, 1, true> {
    static Sums run(Operand a, Operand b, Sums sums) {
        return __builtin_amdgcn_mfma_f64_16x16x4f64(as<Sum>(a), as<Sum>(b), sums, 0, 0, 0);
    }
};
#endif

template <>
struct MatrixInstruction<f16> : MatrixShape<f16, f32, ANYBLAS_AMD_MFMA >= 4 ? 8 : 4> {
    static Sums run(Operand a, Operand b, Sums sums) {
#if ANYBLAS_AMD_MFMA >= 4
        return __builtin_amdgcn_mfma_f32_16x16x32_f16(as<f16>(a), as<f16>(b), sums, 0, 0, 0);
#else
        return __builtin_amdgcn_mfma_f32_16x16x16f16(as<f16>(a), as<f16>(b), sums, 0, 0, 0);
#endif
    }
};

template <>
struct MatrixInstruction<bf16> : MatrixShape<bf16, f32,
                                             ANYBLAS_AMD_MFMA >= 4   ? 8
                                             : ANYBLAS_AMD_MFMA >= 2 ? 4
                                                                     : 2> {
    static Sums run(Operand a, Operand b, Sums sums) {
#if ANYBLAS_AMD_MFMA >= 4
        return __builtin_amdgcn_mfma_f32_16x16x32_bf16(as<__bf16>(a), as<__bf16>(b), sums, 0, 0, 0);
#elif ANYBLAS_AMD_MFMA >= 2
        return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(as<short>(a), as<short>(b), sums, 0, 0, 0);
#else
        return __builtin_amdgcn_mfma_f32_16x16x8bf16(as<short>(a), as<short>(b), sums, 0, 0, 0);
#endif
    }
};

template <>
struct MatrixInstruction<i8> : MatrixShape<i8, i32,
                                           ANYBLAS_AMD_MFMA >= 4   ? 16
                                           : ANYBLAS_AMD_MFMA == 3 ? 8
                                                                   : 4> {
    static Sums run(Operand a, Operand b, Sums sums) {
#if ANYBLAS_AMD_MFMA >= 4
        return __builtin_amdgcn_mfma_i32_16x16x64_i8(as<i32>(a), as<i32>(b), sums, 0, 0, 0);
#elif ANYBLAS_AMD_MFMA == 3
        return __builtin_amdgcn_mfma_i32_16x16x32_i8(as<i64>(a), as<i64>(b), sums, 0, 0, 0);
#else
        return __builtin_amdgcn_mfma_i32_16x16x16i8(as<i32>(a), as<i32>(b), sums, 0, 0, 0);
#endif
    }
};

#elif ANYBLAS_AMD_WMMA

#if ANYBLAS_AMD_WMMA == 11
#define ANYBLAS_WMMA(types) __builtin_amdgcn_wmma_##types##_w32
#else
#define ANYBLAS_WMMA(types) __builtin_amdgcn_wmma_##types##_w32_gfx12
#endif

template <>
struct MatrixInstruction<f16> : MatrixShape<f16, f32, 16 / input_groups> {
    static Sums run(Operand a, Operand b, Sums sums) {
        return ANYBLAS_WMMA(f32_16x16x16_f16)(as<f16>(a), as<f16>(b), sums);
    }
};

template <>
struct MatrixInstruction<bf16> : MatrixShape<bf16, f32, 16 / input_groups> {
    static Sums run(Operand a, Operand b, Sums sums) {
        return ANYBLAS_WMMA(f32_16x16x16_bf16)(as<short>(a), as<short>(b), sums);
    }
};

template <>
struct MatrixInstruction<i8> : MatrixShape<i8, i32, 16 / input_groups> {
    static Sums run(Operand a, Operand b, Sums sums) {
        constexpr bool is_signed = true, saturates = false;
        return ANYBLAS_WMMA(i32_16x16x16_iu8)(is_signed, as<i32>(a), is_signed, as<i32>(b), sums, saturates);
    }
};

#endif

}  // namespace anyblas::gpu
