#include "tune/sweep.hpp"

#include <fmt/core.h>

#include "args/gemm.hpp"
#include "tune/jobs.hpp"

namespace anyblas::clients {
namespace {

void add_products(std::vector<Case>& cases) {
    for (const Type type : {Type::f16, Type::f32, Type::f64, Type::i8, Type::c32, Type::c64}) {
        const Types types = type == Type::f16  ? Types{type, type, Type::f32}
                            : type == Type::i8 ? Types{type, Type::i32, Type::i32}
                                               : Types::all(type);
        const auto add = [&](GemmLayout layout, i64 m, i64 n, i64 k, i64 batch = 1, u32 traits = 0) {
            cases.push_back(gemm_case({nullptr, types, static_cast<int>(layout), traits, m, n, k, batch}));
        };
        // Narrow types mostly serve inference, which multiplies in TN.
        const GemmLayout usual = size_of(type) <= 2 ? GemmLayout::tn : GemmLayout::nn;
        for (i64 side = 64; side <= 8192; side *= 2) {
            add(usual, side, side, side);
            add(usual, side * 3 / 2, side * 3 / 2, side * 3 / 2);
            add(GemmLayout::nt, side, side, side);
            // Columns that start on 16 bytes, but not on a cache line.
            const i64 uneven = side * 5 / 4 + 16 / size_of(type);
            if (side >= 512) add(usual, uneven, uneven, uneven);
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
}

// An entry serves sizes within a factor of 1.68, so steps of up to 2.8 leave no gaps.
void add_other_routines(std::vector<Case>& cases, char precision) {
    const auto add = [&](std::string_view flags, i64 m, i64 n, i64 k = 1, i64 batch = 1) {
        Case& test = cases.emplace_back(parse_case(
            fmt::format("-f {} -r {} -m {} -n {} -k {} --batch_count {}", flags, precision, m, n, k, batch)));
        test.pack();
    };
    for (i64 n = 1 << 15; n <= 1 << 24; n = n * 11 / 4) {
        for (const char* name : {"copy", "scal --alpha -1", "axpy", "dot", "asum", "nrm2", "iamax"}) add(name, 1, n);
    }
    for (i64 side = 256; side <= 8192; side *= 2) {
        for (const char* name : {"gemv", "gemv --transposeA T", "symv", "spmv", "trmv", "trsv", "ger", "geam"}) {
            add(name, side, side);
        }
        add("gemv --transposeA T", side * 128, 32);
        add("gemv", 64, side * 64);
        for (const char* name : {"syrk", "syrk --transposeA T"}) add(name, 1, side, 1024);
        add("trsm", side, 32);
    }
    for (i64 order = 32; order <= 512; order *= 2) {
        for (i64 cols = 256; cols <= 16384; cols *= 8) add("trsm", order, cols);
        add("syrk --transposeA T", 1, order, 65536);
    }
    for (i64 order = 8; order <= 64; order *= 2) {
        for (const char* name : {"gemv_strided_batched", "trsv_strided_batched", "trsm_strided_batched"}) {
            add(name, order, order, 1, (i64{1} << 22) / (order * order));
        }
    }
}

}  // namespace

std::vector<WorkloadCall> built_in_sweep() {
    std::vector<Case> cases;
    add_products(cases);
    for (const char precision : {'s', 'd'}) add_other_routines(cases, precision);
    Random random(1);
    for (i64 i = std::ssize(cases) - 1; i > 0; --i) std::swap(cases[i], cases[random.between(0, i)]);
    std::vector<WorkloadCall> calls;
    calls.reserve(cases.size());
    for (const Case& test : cases) calls.push_back({.test = test, .origin = test.bench_line()});
    return calls;
}

}  // namespace anyblas::clients
