// AMD's dot-product and matrix instructions, under the names of clang's built-in functions. Sums are formed in the
// order of k; the hardware's own order and rounding are not documented.
#pragma once

#include "simulator/back_end.hpp"
#include "simulator/matrix_layouts.hpp"

namespace anyblas::simulator {

template <class T, int N>
using Vector = T __attribute__((ext_vector_type(N)));

inline i32 dot4(i32 a, i32 b, i32 sum) {
    for (int bit = 0; bit < 32; bit += 8) sum = multiply_add<i32>(i8(a >> bit), i8(b >> bit), sum);
    return sum;
}

// Integers are summed without a sign, so that they wrap around.
template <MatrixLayout::Family family, int depth, class Input, class Sum>
class MatrixUnit {
    static constexpr MatrixLayout layout{family, depth, 8 * sizeof(Input)};
    static constexpr int lanes = family == MatrixLayout::mfma ? 64 : 32;

    struct Operands {
        Input a[matrix_side * depth * (layout.repeats_inputs() ? 2 : 1) / lanes], b[sizeof(a) / sizeof(Input)];
        Sum sums[matrix_side * matrix_side / lanes];
    };

    static Sum& sum_at(Operands* const* wave, int row, int col) {
        const Place place = layout.sum(row, col);
        return wave[place.lane]->sums[place.bit / (8 * sizeof(Sum))];
    }

    static void compute(Operands* const* wave) {
        for (int lane = 0; layout.repeats_inputs() && lane < matrix_side; ++lane) {
            if (__builtin_memcmp(wave[lane], wave[lane + matrix_side], 2 * sizeof(Operands::a)) != 0) {
                gpu::processor->fail("the halves of a wave gave different inputs to WMMA");
            }
        }
        Sum a[depth][matrix_side], b[depth][matrix_side];
        for (int k = 0; k < depth; ++k) {
            for (int index = 0; index < matrix_side; ++index) {
                const Place place = layout.input(index, k);
                a[k][index] = convert<Sum>(wave[place.lane]->a[place.bit / layout.input_bits]);
                b[k][index] = convert<Sum>(wave[place.lane]->b[place.bit / layout.input_bits]);
            }
        }
        using Column = Vector<Sum, matrix_side>;
        for (int col = 0; col < matrix_side; ++col) {
            Sum sums[matrix_side];
            for (int row = 0; row < matrix_side; ++row) sums[row] = sum_at(wave, row, col);
            Column column = __builtin_bit_cast(Column, sums);
            for (int k = 0; k < depth; ++k) column += __builtin_bit_cast(Column, a[k]) * b[k][col];
            __builtin_memcpy(sums, &column, sizeof(sums));
            for (int row = 0; row < matrix_side; ++row) sum_at(wave, row, col) = sums[row];
        }
    }

public:
    template <class Registers, class Sums>
    [[gnu::noinline]] static Sums run(Registers a, Registers b, Sums sums) {
        static_assert(lanes == gpu::wave_size && sizeof(a) == sizeof(Operands::a) &&
                      sizeof(sums) == sizeof(Operands::sums));
        Operands mine;
        __builtin_memcpy(mine.a, &a, sizeof(a));
        __builtin_memcpy(mine.b, &b, sizeof(b));
        __builtin_memcpy(mine.sums, &sums, sizeof(sums));
        gpu::across_wave<compute>(mine);
        return __builtin_bit_cast(Sums, mine.sums);
    }
};

// The trailing arguments are the broadcast controls.
template <int depth, class Input, class Sum>
inline constexpr auto mfma = [](auto a, auto b, auto sums, int size, int block, int lanes) {
    if ((size | block | lanes) != 0) gpu::processor->fail("MFMA's broadcasts are not simulated");
    return MatrixUnit<MatrixLayout::mfma, depth, Input, Sum>::run(a, b, sums);
};

template <MatrixLayout::Family family, class Input>
inline constexpr auto wmma =
    [](auto a, auto b, auto sums) { return MatrixUnit<family, 16, Input, f32>::run(a, b, sums); };

inline void require_signed_and_wrapping(bool a_is_signed, bool b_is_signed, bool saturates) {
    if (!a_is_signed || !b_is_signed || saturates) gpu::processor->fail("only signed, wrapping i8 is simulated");
}

template <MatrixLayout::Family family>
inline constexpr auto wmma_i8 = [](bool a_is_signed, auto a, bool b_is_signed, auto b, auto sums, bool saturates) {
    require_signed_and_wrapping(a_is_signed, b_is_signed, saturates);
    return MatrixUnit<family, 16, i8, u32>::run(a, b, sums);
};

}  // namespace anyblas::simulator

namespace anyblas::gpu {

inline f32 __builtin_amdgcn_fdot2(simulator::Vector<f16, 2> a, simulator::Vector<f16, 2> b, f32 sum, bool /*clamps*/) {
    return multiply_add<f32>(a[1], b[1], multiply_add<f32>(a[0], b[0], sum));
}
inline i32 __builtin_amdgcn_sudot4(bool a_is_signed, i32 a, bool b_is_signed, i32 b, i32 sum, bool saturates) {
    simulator::require_signed_and_wrapping(a_is_signed, b_is_signed, saturates);
    return simulator::dot4(a, b, sum);
}
inline i32 __builtin_amdgcn_sdot4(i32 a, i32 b, i32 sum, bool saturates) {
    return __builtin_amdgcn_sudot4(true, a, true, b, sum, saturates);
}

inline constexpr auto __builtin_amdgcn_mfma_f32_16x16x4f32 = simulator::mfma<4, f32, f32>;
inline constexpr auto __builtin_amdgcn_mfma_f64_16x16x4f64 = simulator::mfma<4, f64, f64>;
inline constexpr auto __builtin_amdgcn_mfma_f32_16x16x16f16 = simulator::mfma<16, f16, f32>;
inline constexpr auto __builtin_amdgcn_mfma_f32_16x16x8bf16 = simulator::mfma<8, bf16, f32>;
inline constexpr auto __builtin_amdgcn_mfma_f32_16x16x16bf16_1k = simulator::mfma<16, bf16, f32>;
inline constexpr auto __builtin_amdgcn_mfma_i32_16x16x16i8 = simulator::mfma<16, i8, u32>;
inline constexpr auto __builtin_amdgcn_mfma_i32_16x16x32_i8 = simulator::mfma<32, i8, u32>;
// The calculator predates gfx950; these three continue the pattern of the others.
inline constexpr auto __builtin_amdgcn_mfma_f32_16x16x32_f16 = simulator::mfma<32, f16, f32>;
inline constexpr auto __builtin_amdgcn_mfma_f32_16x16x32_bf16 = simulator::mfma<32, bf16, f32>;
inline constexpr auto __builtin_amdgcn_mfma_i32_16x16x64_i8 = simulator::mfma<64, i8, u32>;

inline constexpr auto gfx11 = simulator::MatrixLayout::wmma_gfx11, gfx12 = simulator::MatrixLayout::wmma_gfx12;
inline constexpr auto __builtin_amdgcn_wmma_f32_16x16x16_f16_w32 = simulator::wmma<gfx11, f16>;
inline constexpr auto __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32 = simulator::wmma<gfx11, bf16>;
inline constexpr auto __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32 = simulator::wmma_i8<gfx11>;
inline constexpr auto __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12 = simulator::wmma<gfx12, f16>;
inline constexpr auto __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12 = simulator::wmma<gfx12, bf16>;
inline constexpr auto __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12 = simulator::wmma_i8<gfx12>;

}  // namespace anyblas::gpu
