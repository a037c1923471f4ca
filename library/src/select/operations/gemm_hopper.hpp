// The GEMM kernels of sm_90.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

std::vector<KernelTemplate> hopper_gemm_kernels();

// These ready operands for the kernels that use tensor maps. A problem's m is its number of tiles.
const Operation& repack_operation();
const Operation& split_operation();

// The scratch that a repacked operand takes: `lines` of `length` elements, each padded to whole cache lines.
constexpr i64 repacked_pitch(i64 length, Type type) { return round_up(length, 128 / size_of(type)); }
constexpr i64 repacked_bytes(i64 length, i64 lines, i64 batch, Type type) {
    return round_up(repacked_pitch(length, type) * lines * batch * size_of(type), 256);
}

// The bytes of one line of SplitArgs, and of the scratch for `lines` of them.
constexpr i64 split_line_bytes(i64 k, Type type, int pieces) {
    return round_up(k * (is_complex(type) ? 2 : 1), SplitArgs::chunk) * (pieces == 1 ? 4 : 2 * pieces);
}
constexpr i64 split_bytes(i64 lines, i64 k, i64 batch, Type type, int pieces) {
    return round_up(split_line_bytes(k, type, pieces) * lines * batch, 256);
}
constexpr i64 split_alphas_bytes(i64 batch, Type type) { return round_up(2 * batch * size_of(type), 256); }

}  // namespace anyblas
