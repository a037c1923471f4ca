// The GEMM kernels of sm_90.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> hopper_gemm_kernels();

// Readies operands for the kernels that use tensor maps.
const Operation& repack_operation();

// The scratch that a repacked operand takes: `lines` of `length` elements, each padded to whole cache lines.
constexpr i64 repacked_pitch(i64 length, Type type) { return round_up(length, 128 / size_of(type)); }
constexpr i64 repacked_bytes(i64 length, i64 lines, i64 batch, Type type) {
    return round_up(repacked_pitch(length, type) * lines * batch * size_of(type), 256);
}

}  // namespace anyblas
