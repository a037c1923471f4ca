// Hopper's tensor cores.
#pragma once

#include "primitives/hopper.hpp"

namespace anyblas::gpu {

// Operands of wgmma lie in shared memory as lines of 128 bytes. Within each 8 lines, the 16-byte pieces of line i are
// exchanged by an exclusive or with i, which spreads a column over all banks.
inline constexpr int line_bytes = 128, swizzle_bytes = 8 * line_bytes;

constexpr u32 swizzled(u32 line, u32 byte) { return line * line_bytes + (byte ^ (line % 8 * 16)); }

// `box_bytes` separates the groups of 64 rows or columns of an operand that is not k-major.
inline u64 matrix_descriptor(u32 address, u32 box_bytes) {
    constexpr u32 unit = 16, address_mask = 0x3ffff;
    constexpr u64 swizzle_128_bytes = u64{1} << 62, line_group_stride = u64{swizzle_bytes / unit} << 32;
    return swizzle_128_bytes | line_group_stride | ((box_bytes / unit) << 16 | (address & address_mask) / unit);
}

inline void open_wgmma_group() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
inline void close_wgmma_group() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int Pending>
void wait_for_wgmma_groups() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

// Keeps the compiler from moving uses of the sums across the instructions that wait for them.
template <class T, int N>
void pin(T (&sums)[N]) {
    ANYBLAS_UNROLL
    for (int i = 0; i < N; ++i) {
        if constexpr (is_same<T, f32>) {
            asm volatile("" : "+f"(sums[i])::"memory");
        } else if constexpr (is_same<T, c32>) {
            asm volatile("" : "+f"(sums[i].re), "+f"(sums[i].im)::"memory");
        } else {
            asm volatile("" : "+r"(sums[i])::"memory");
        }
    }
}

// An asm statement must list each register, so these spell the lists out, eight sums (16 columns) at a time.
// clang-format off
#define ANYBLAS_EIGHT(F, R, g) F(R, g, 0) F(R, g, 1) F(R, g, 2) F(R, g, 3) F(R, g, 4) F(R, g, 5) F(R, g, 6) F(R, g, 7)
#define ANYBLAS_SUMS_16(F, R) F(R, 0, 1) F(R, 0, 2) F(R, 0, 3) F(R, 0, 4) F(R, 0, 5) F(R, 0, 6) F(R, 0, 7)
#define ANYBLAS_SUMS_32(F, R) ANYBLAS_SUMS_16(F, R) ANYBLAS_EIGHT(F, R, 1)
#define ANYBLAS_SUMS_48(F, R) ANYBLAS_SUMS_32(F, R) ANYBLAS_EIGHT(F, R, 2)
#define ANYBLAS_SUMS_64(F, R) ANYBLAS_SUMS_48(F, R) ANYBLAS_EIGHT(F, R, 3)
#define ANYBLAS_SUMS_80(F, R) ANYBLAS_SUMS_64(F, R) ANYBLAS_EIGHT(F, R, 4)
#define ANYBLAS_SUMS_96(F, R) ANYBLAS_SUMS_80(F, R) ANYBLAS_EIGHT(F, R, 5)
#define ANYBLAS_SUMS_112(F, R) ANYBLAS_SUMS_96(F, R) ANYBLAS_EIGHT(F, R, 6)
#define ANYBLAS_SUMS_128(F, R) ANYBLAS_SUMS_112(F, R) ANYBLAS_EIGHT(F, R, 7)
#define ANYBLAS_SUMS_144(F, R) ANYBLAS_SUMS_128(F, R) ANYBLAS_EIGHT(F, R, 8)
#define ANYBLAS_SUMS_160(F, R) ANYBLAS_SUMS_144(F, R) ANYBLAS_EIGHT(F, R, 9)
#define ANYBLAS_SUMS_176(F, R) ANYBLAS_SUMS_160(F, R) ANYBLAS_EIGHT(F, R, 10)
#define ANYBLAS_SUMS_192(F, R) ANYBLAS_SUMS_176(F, R) ANYBLAS_EIGHT(F, R, 11)
#define ANYBLAS_SUMS_208(F, R) ANYBLAS_SUMS_192(F, R) ANYBLAS_EIGHT(F, R, 12)
#define ANYBLAS_SUMS_224(F, R) ANYBLAS_SUMS_208(F, R) ANYBLAS_EIGHT(F, R, 13)
#define ANYBLAS_SUMS_240(F, R) ANYBLAS_SUMS_224(F, R) ANYBLAS_EIGHT(F, R, 14)
#define ANYBLAS_SUMS_256(F, R) ANYBLAS_SUMS_240(F, R) ANYBLAS_EIGHT(F, R, 15)
#define ANYBLAS_SUM_NAME(R, g, i) ", %[sum_" #g "_" #i "]"
#define ANYBLAS_SUM_OPERAND(R, g, i) , [sum_##g##_##i] R(sums[(2 * g + i / 4) * Stride + i % 4])
#define ANYBLAS_INSTRUCTION(n, shape, R, adds, options)                                                             \
    "wgmma.mma_async.sync.aligned.m64n" #n shape " {%0" ANYBLAS_SUMS_##n(ANYBLAS_SUM_NAME, R) "}, a, b, " adds      \
    options ";\nadd.s64 a, a, %[a_step];\nadd.s64 b, b, %[b_step];\n"
#define ANYBLAS_WGMMA(n, shape, R, options)                                                                         \
    asm volatile("{\n.reg .b64 a, b;\nmov.b64 a, %[a];\nmov.b64 b, %[b];\n"                                         \
                 ANYBLAS_INSTRUCTION(n, shape, R, "%[adds]", options) ANYBLAS_INSTRUCTION(n, shape, R, "1", options) \
                 ANYBLAS_INSTRUCTION(n, shape, R, "1", options) ANYBLAS_INSTRUCTION(n, shape, R, "1", options) "}"  \
                 : R(sums[0]) ANYBLAS_SUMS_##n(ANYBLAS_SUM_OPERAND, R)                                              \
                 : [a] "l"(a), [b] "l"(b), [a_step] "n"(step(AKMajor)), [b_step] "n"(step(BKMajor)),                \
                   [adds] "n"(int{Adds}), [turn_a] "n"(int{!AKMajor}), [turn_b] "n"(int{!BKMajor}) : "memory")
#define ANYBLAS_WGMMA_WIDTH(n)                                                                                      \
    if constexpr (N == n && is_same<Input, f16>) ANYBLAS_WGMMA(n, "k16.f32.f16.f16", "+f", ", 1, 1, %[turn_a], %[turn_b]");     \
    if constexpr (N == n && is_same<Input, bf16>) ANYBLAS_WGMMA(n, "k16.f32.bf16.bf16", "+f", ", 1, 1, %[turn_a], %[turn_b]");  \
    if constexpr (N == n && is_same<Input, f32>) ANYBLAS_WGMMA(n, "k8.f32.tf32.tf32", "+f", ", 1, 1");              \
    if constexpr (N == n && is_same<Input, i8>) ANYBLAS_WGMMA(n, "k32.s32.s8.s8", "+r", "")
// clang-format on

// Starts sums += A B, or without `Adds` sums = A B, for 64 rows, N columns and 128 bytes of k. Lane 4 g + t of warp w
// holds, in sums[Stride j + 2 h + i], row 16 w + 8 h + g of column 8 j + 2 t + i. An f32 input is read as TF32.
template <class Input, int N, bool AKMajor, bool BKMajor, int Stride = 4, bool Adds = true, class Sum>
void wgmma(Sum* sums, u64 a, u64 b) {
    static_assert(N % 16 == 0 && N <= 256, "tile_n must be a multiple of 16");
    static_assert(sizeof(Input) == 2 || (AKMajor && BKMajor), "only 16-bit operands can be transposed");
    // Each of four instructions takes 32 bytes of k: along a line, or across 16 lines. They share one asm statement
    // because its operands are what takes the compiler long.
    constexpr auto step = [](bool k_major) { return (k_major ? 32 : 16 * line_bytes) / 16; };
    ANYBLAS_WGMMA_WIDTH(16);
    ANYBLAS_WGMMA_WIDTH(32);
    ANYBLAS_WGMMA_WIDTH(48);
    ANYBLAS_WGMMA_WIDTH(64);
    ANYBLAS_WGMMA_WIDTH(80);
    ANYBLAS_WGMMA_WIDTH(96);
    ANYBLAS_WGMMA_WIDTH(112);
    ANYBLAS_WGMMA_WIDTH(128);
    ANYBLAS_WGMMA_WIDTH(144);
    ANYBLAS_WGMMA_WIDTH(160);
    ANYBLAS_WGMMA_WIDTH(176);
    ANYBLAS_WGMMA_WIDTH(192);
    ANYBLAS_WGMMA_WIDTH(208);
    ANYBLAS_WGMMA_WIDTH(224);
    ANYBLAS_WGMMA_WIDTH(240);
    ANYBLAS_WGMMA_WIDTH(256);
}

inline constexpr u64 sign_bit = u64{1} << 63;

// Besides setting the sign on the integer units, this makes a copy that ptxas cannot see through. Left to itself, it
// moves a value that was loaded into the wrong register once for every instruction that uses it.
inline f64 flip(f64 value, u64 sign = sign_bit) {
    return __builtin_bit_cast(f64, __builtin_bit_cast(u64, value) ^ sign);
}

// sums += A B for one warp: 16 rows, 8 columns, 8 of k. Lane 4 g + t holds a[h][j] = A(8 h + g, 4 j + t),
// b[j] = B(4 j + t, g) and sums[h][i] = (8 h + g, 2 t + i).
inline void dmma(f64 (&sums)[2][2], const f64 (&a)[2][2], const f64 (&b)[2]) {
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, "
        "%3};"
        : "+d"(sums[0][0]), "+d"(sums[0][1]), "+d"(sums[1][0]), "+d"(sums[1][1])
        : "d"(a[0][0]), "d"(a[1][0]), "d"(a[0][1]), "d"(a[1][1]), "d"(b[0]), "d"(b[1]));
}

// sums += A B for one warp: 16 rows, 8 columns, 16 of k. Each word is a pair along k. Lane 4 g + t holds
// a[h][j] = A(8 h + g, 8 j + 2 t), b[j] = B(8 j + 2 t, g) and sums[h][i] = (8 h + g, 2 t + i).
template <class Input>
void hmma(f32 (&sums)[2][2], const u32 (&a)[2][2], const u32 (&b)[2]) {
#define ANYBLAS_HMMA(types)                                                      \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." types                           \
        ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "                    \
        "{%0, %1, %2, %3};"                                                      \
        : "+f"(sums[0][0]), "+f"(sums[0][1]), "+f"(sums[1][0]), "+f"(sums[1][1]) \
        : "r"(a[0][0]), "r"(a[1][0]), "r"(a[0][1]), "r"(a[1][1]), "r"(b[0]), "r"(b[1]))
    if constexpr (is_same<Input, f16>) {
        ANYBLAS_HMMA("f16.f16");
    } else {
        ANYBLAS_HMMA("bf16.bf16");
    }
}

}  // namespace anyblas::gpu
