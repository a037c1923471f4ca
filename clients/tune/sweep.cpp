#include "tune/sweep.hpp"

#include "args/gemm.hpp"
#include "common/values.hpp"

namespace anyblas::clients {

std::vector<Problem> built_in_sweep() {
    std::vector<Problem> problems;
    for (const Type type : {Type::f16, Type::f32, Type::f64, Type::i8, Type::c32, Type::c64}) {
        const Types types = type == Type::f16  ? Types{type, type, Type::f32}
                            : type == Type::i8 ? Types{type, Type::i32, Type::i32}
                                               : Types::all(type);
        const auto add = [&](GemmLayout layout, i64 m, i64 n, i64 k, i64 batch = 1, u32 traits = 0) {
            problems.push_back({nullptr, types, static_cast<int>(layout), traits, m, n, k, batch});
        };
        // Narrow types mostly serve inference, which multiplies in TN.
        const GemmLayout usual = size_of(type) <= 2 ? GemmLayout::tn : GemmLayout::nn;
        for (i64 side = 64; side <= 8192; side *= 2) {
            add(usual, side, side, side);
            add(usual, side * 3 / 2, side * 3 / 2, side * 3 / 2);
            add(GemmLayout::nt, side, side, side);
        }
        if (is_complex(type)) continue;
        for (i64 side = 1024; side <= 8192; side *= 2) {
            for (i64 k = 64; k < side && k <= 1024; k *= 4) {
                add(usual, side, side, k);
                add(GemmLayout::nt, side, side, k, 1, Problem::reads_c);
            }
        }
        // Thin in n, as a few vectors are; deep in k, as a Gram matrix is; and many small ones.
        const i64 step = type == Type::f16 ? 2 : 4;
        for (i64 m = 1024; m <= 16384; m *= step) {
            for (i64 n = 8; n <= 512; n *= step) {
                for (i64 k = 1024; k <= 16384; k *= 4) add(usual, m, n, k);
            }
        }
        for (i64 side = 16; side <= 512; side *= 2) {
            for (i64 k = 8192; k * side <= (i64{1} << 25); k *= 8) add(GemmLayout::tn, side, side, k);
            add(GemmLayout::nn, side, side, side, (i64{1} << 24) / (side * side));
        }
    }
    Random random(1);
    for (i64 i = std::ssize(problems) - 1; i > 0; --i) std::swap(problems[i], problems[random.between(0, i)]);
    return problems;
}

}  // namespace anyblas::clients
