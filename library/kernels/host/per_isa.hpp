// Compiles the header that ANYBLAS_PER_ISA names once for each host ISA, after host/simd.hpp, in the namespaces
// anyblas::host::{generic, avx2, avx512}. ANYBLAS_FOR_ISA(isa, name) then picks one of the three.
//
// That header must include nothing. Wide instructions are enabled for its own functions alone, and not by a compiler
// flag, so they cannot get into an inline function that the linker shares with other files. It should use no lambda
// either: GCC compiles those for the baseline.
#pragma once

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <utility>

#include "host/kernel.hpp"

#define ANYBLAS_PRAGMA(text) _Pragma(#text)
#define ANYBLAS_UNROLL_FULLY ANYBLAS_PRAGMA(GCC unroll 16)
#ifdef __clang__
#define ANYBLAS_BEGIN_TARGET(features) \
    ANYBLAS_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define ANYBLAS_END_TARGET ANYBLAS_PRAGMA(clang attribute pop)
#else
#define ANYBLAS_BEGIN_TARGET(features) ANYBLAS_PRAGMA(GCC push_options) ANYBLAS_PRAGMA(GCC target(features))
#define ANYBLAS_END_TARGET ANYBLAS_PRAGMA(GCC pop_options)
#endif

#define ANYBLAS_FOR_ISA(isa, ...) \
    ((isa) == Isa::avx512 ? &avx512::__VA_ARGS__ : (isa) == Isa::avx2 ? &avx2::__VA_ARGS__ : &generic::__VA_ARGS__)

namespace anyblas::host {

namespace generic {
#define ANYBLAS_VECTOR_BYTES 16
#include "host/simd.hpp"
#include ANYBLAS_PER_ISA
#undef ANYBLAS_VECTOR_BYTES
}  // namespace generic

#ifdef __x86_64__

ANYBLAS_BEGIN_TARGET("avx2,fma,f16c")
namespace avx2 {
#define ANYBLAS_VECTOR_BYTES 32
#include "host/simd.hpp"
#include ANYBLAS_PER_ISA
#undef ANYBLAS_VECTOR_BYTES
}  // namespace avx2
ANYBLAS_END_TARGET

ANYBLAS_BEGIN_TARGET("avx512f,avx512bw,avx512dq,avx512vl,fma,f16c")
namespace avx512 {
#define ANYBLAS_VECTOR_BYTES 64
#include "host/simd.hpp"
#include ANYBLAS_PER_ISA
#undef ANYBLAS_VECTOR_BYTES
}  // namespace avx512
ANYBLAS_END_TARGET

#else
namespace avx2 = generic;
namespace avx512 = generic;
#endif

}  // namespace anyblas::host
