// What an AMD GPU can do beyond primitives/gpu.hpp:
//     ANYBLAS_AMD_DOT2   a dot product of two f16 pairs, added to an f32
//     ANYBLAS_AMD_DOT4   the same of four i8, added to an i32: 1 for its first form, 2 for the one with sign flags
//     ANYBLAS_AMD_MFMA   0, or the CDNA generation of its matrix instructions
//     ANYBLAS_AMD_WMMA   0, or the register layout of its wave matrix instructions: 11 or 12
#pragma once

#include "primitives/gpu.hpp"

#ifdef ANYBLAS_SIMULATOR

// The simulator defines the compiler's built-in functions, so that the code which calls them runs unchanged.
#include "simulator/matrix_instructions.hpp"
#define ANYBLAS_AMD_DOT2 ANYBLAS_SIM_DOT
#define ANYBLAS_AMD_DOT4 (ANYBLAS_SIM_DOT * (ANYBLAS_SIM_WMMA ? 2 : 1))
#define ANYBLAS_AMD_MFMA ANYBLAS_SIM_MFMA
#define ANYBLAS_AMD_WMMA ANYBLAS_SIM_WMMA

#else

#define ANYBLAS_AMD_DOT2 __has_builtin(__builtin_amdgcn_fdot2)
#define ANYBLAS_AMD_DOT4 (__has_builtin(__builtin_amdgcn_sudot4) ? 2 : __has_builtin(__builtin_amdgcn_sdot4))

// clang offers most MFMA built-ins on every CDNA chip, even where it cannot compile them. So generations 2 and 3 are
// told by an atomic instruction that came with each.
#if !__has_builtin(__builtin_amdgcn_mfma_f32_16x16x4f32)
#define ANYBLAS_AMD_MFMA 0
#elif __has_builtin(__builtin_amdgcn_mfma_f32_16x16x32_f16)
#define ANYBLAS_AMD_MFMA 4
#elif __has_builtin(__builtin_amdgcn_ds_atomic_fadd_v2bf16)
#define ANYBLAS_AMD_MFMA 3
#elif __has_builtin(__builtin_amdgcn_global_atomic_fadd_f64)
#define ANYBLAS_AMD_MFMA 2
#else
#define ANYBLAS_AMD_MFMA 1
#endif

// Likewise it offers each older WMMA on the chips that replaced it. Those with a depth of 32 are not used.
#if __has_builtin(__builtin_amdgcn_wmma_f32_16x16x32_f16)
#define ANYBLAS_AMD_WMMA 0
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12)
#define ANYBLAS_AMD_WMMA 12
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)
#define ANYBLAS_AMD_WMMA 11
#else
#define ANYBLAS_AMD_WMMA 0
#endif

#endif
