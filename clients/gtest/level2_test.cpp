// Level 2 in the shapes that take its other paths: sums split over blocks, many tiles, many matrices to a block.
#include <set>

#include "common/forcing.hpp"
#include "common/timing.hpp"
#include "gtest/cases.hpp"
#include "gtest/hard_cases.hpp"
#include "select/operations/level2.hpp"

namespace anyblas::clients {
namespace {

struct Level2Shape {
    const char* name;
    const char* flags;
    std::string_view types;
};

constexpr Level2Shape level2_shapes[] = {
    {"gemv_wide", "-f gemv -m 24 -n 9001", "sz"},
    {"gemv_tall", "-f gemv -m 20003 -n 11", "dc"},
    {"gemv_square", "-f gemv -m 520 -n 700", "sd"},
    {"gemv_long_batch", "-f gemv_batched -m 6001 -n 20 --batch_count 3", "s"},
    {"gemv_small_batch", "-f gemv_strided_batched -m 12 -n 9 --batch_count 701", "sz"},
    {"gemv_middling_batch", "-f gemv_strided_batched -m 75 -n 41 --batch_count 23", "dc"},
    {"gbmv_full", "-f gbmv -m 70 -n 50 --kl 75 --ku 49", "s"},
    {"gbmv_narrow", "-f gbmv -m 9000 -n 8800 --kl 3 --ku 5", "dc"},
    {"symv_tiles", "-f symv -n 790", "sd"},
    {"hpmv_tiles", "-f hpmv_strided_batched -n 401 --batch_count 2", "cz"},
    {"hemv_small_batch", "-f hemv_batched -n 7 --batch_count 701", "c"},
    {"sbmv_narrow", "-f sbmv -n 9000 -k 2", "s"},
    {"hbmv_wide", "-f hbmv -n 500 -k 300", "z"},
    {"trmv_tiles", "-f trmv -n 600", "d"},
    {"tbmv_narrow", "-f tbmv -n 6000 -k 4", "s"},
    {"tpmv_small_batch", "-f tpmv_strided_batched -n 21 --batch_count 301", "c"},
    {"trsv_steps", "-f trsv_batched -n 530 --batch_count 2", "s"},
    {"tpsv_steps", "-f tpsv -n 333", "dz"},
    {"tbsv_band", "-f tbsv -n 900 -k 70", "c"},
    {"tbsv_diagonal", "-f tbsv -n 300 -k 0", "s"},
    {"trsv_small_batch", "-f trsv_strided_batched -n 6 --batch_count 701", "d"},
    {"ger_tall", "-f ger -m 9001 -n 3", "s"},
    {"her2_small_batch", "-f her2_batched -n 5 --batch_count 701", "z"},
};

void check_level2_shape(const std::string& line) {
    Random random(line);
    for (Case test : with_every_option(parse_case(line))) {
        for (Session* on : {&session(), &session_without_workspace()}) {
            draw_layout(test, random);
            if (test.alpha == 0.0) test.alpha = 2;
            ASSERT_TRUE(is_right(test, Placement::fenced, {}, *on));
        }
    }
}

// The selector would leave some kernels, and most splits, to sizes that are too large to check whole.
void check_candidates(const Case& test, Placement placement) {
    std::set<std::pair<const Solution*, int>> seen;
    const auto is_new = [&](const Plan& plan) {
        return seen.emplace(plan.solution, (plan.split > 1) + (plan.split > 16)).second;
    };
    with_plans(test, is_new, [&] { ASSERT_TRUE(is_right(test, placement)); });
}

void check_every_kernel(const std::string& line) {
    Random random(line);
    for (Case test : with_every_option(parse_case(line))) {
        draw_layout(test, random);
        if (test.alpha == 0.0) test.alpha = 2;
        ASSERT_NO_FATAL_FAILURE(check_candidates(test, Placement::fenced));
    }
}

// A sum of each length is shared by another number of lanes, and the last wave overlaps the one before it.
void check_short_columns(char type) {
    for (const int m : {1, 2, 3, 7, 12, 29, 64, 131})
        check_every_kernel(
            fmt::format("-f gemv_strided_batched -r {} -m {} -n {} --batch_count 2", type, m, 2100 / (m / 8 + 1) + 67));
}

// A block's teams work on several entries, of which the last may have too few.
void check_short_sums_of_small_entries(char type) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    Random random(std::string(1, type));
    for (const char* function : {"gemv_batched", "gemv_strided_batched"}) {
        for (const char* shape :
             {"N -m 256 -n 3", "N -m 257 -n 9", "N -m 700 -n 2", "T -m 40 -n 64", "C -m 61 -n 77"}) {
            Case test = parse_case(fmt::format("-f {} -r {} --transposeA {} --batch_count 7", function, type, shape));
            draw_layout(test, random);
            if (test.alpha == 0.0) test.alpha = 2;  // or there might be no launch
            ASSERT_NO_FATAL_FAILURE(check_plans(test, [](const Plan& plan) { return plan.is_short; }));
        }
    }
}

// The last pack of each column reaches into the padding, which holds NaN. A fenced array would not start on a pack.
void check_padded_columns(char type) {
    for (const auto& [m, n] : {std::pair(5, 3001), {61, 259}, {1031, 9}}) {
        const std::string line =
            fmt::format("-f gemv -r {} -m {} -n {} --lda {} --alpha 2", type, m, n, round_up(m, 4));
        for (const Case& test : with_every_option(parse_case(line))) check_candidates(test, Placement::guarded);
    }
}

// The least and the most bytes between two entries. Where there may be any, columns are padded too.
struct Spacing {
    int least = 0, most = 0;
};

// Operands that are runs of elements, but for small gaps.
void draw_runs(Case& test, Spacing spacing, Random& random) {
    draw_layout(test, random);
    test.device_scalars |= test.alpha == 0.0;  // or the call would only scale y
    const int bytes = size_of(test.data_type());
    const bool aligns = spacing.most > 0 && random.coin();
    test.call.x.ld = test.call.y.ld = 1;
    test.pack(aligns ? -test.call.m & 3 : random.between(0, std::min(spacing.most, largest_gap_bytes) / bytes), 0);
    for (const Slot slot : {&Call::a, &Call::x, &Call::y}) {
        i64& stride = (test.call.*slot).stride;
        stride += aligns ? spacing.least / bytes + (-stride & 3) : random.between(spacing.least, spacing.most) / bytes;
    }
}

// Blocks start anywhere in a pack and, in a transpose, anywhere in an entry. Any operand may be shorter than a pack.
void check_small_matrices(char type, const char* function, Spacing spacing) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    constexpr i64 elements = 200'000;
    Random random(std::string(1, type));
    for (const auto& [m, n] : {std::pair(1, 2), {2, 1}, {3, 5}, {8, 8}, {5, 97}, {67, 3}, {29, 27}, {331, 2}}) {
        for (const i64 batch : {i64{1}, i64{3}, elements / (m * n + 8 * (m + n) + spacing.most)}) {
            const std::string line =
                fmt::format("-f {} -r {} -m {} -n {} --batch_count {}", function, type, m, n, batch);
            for (Case test : with_every_option(parse_case(line))) {
                draw_runs(test, spacing, random);
                if (spacing.most <= largest_gap_bytes && test.call.form == Form::strided)
                    ASSERT_TRUE(decide(session(), test).at(0).problem.has(matvec_contiguous)) << test.bench_line();
                ASSERT_NO_FATAL_FAILURE(
                    check_plans(test, [](const Plan& plan) { return plan.is_staged || plan.is_direct; }));
            }
        }
    }
}

// Entries that outgrow shared memory, whose last piece is shorter than the others.
void check_staged_pieces(char type, const char* function, Spacing spacing) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    Random random(std::string(1, type));
    for (const auto& [m, n] : {std::pair(1, 9001), {3, 2999}, {21, 701}, {64, 301}, {397, 23}}) {
        const std::string line = fmt::format("-f {} -r {} -m {} -n {} --batch_count 5", function, type, m, n);
        for (Case test : with_every_option(parse_case(line))) {
            if (test.call.trans_a == rocblas_operation_none) continue;
            draw_runs(test, spacing, random);
            ASSERT_NO_FATAL_FAILURE(
                check_plans(test, [&](const Plan& plan) { return plan.is_staged && plan.tile < test.call.n; }));
        }
    }
}

// More results than the device has lanes, so that each takes a few.
void check_direct_rounds(char type, const char* function) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    Random random(std::string(1, type));
    const auto with_batch = [&](i64 batch) {
        Case test = parse_case(fmt::format("-f {} -r {} -m 3 -n 3 --batch_count {}", function, type, batch));
        test.pack();
        return test;
    };
    const Decision endless = decide(session(), with_batch(1 << 22)).at(0);
    i64 round = 0;
    for (const Candidate& candidate : endless.candidates) {
        if (candidate.plan.is_direct) round = std::max(round, candidate.plan.blocks * candidate.plan.tile);
    }
    const i64 batch = round * 5 / 6 + 1;
    for (Case test : with_every_option(with_batch(batch))) {
        draw_runs(test, {0, 16}, random);
        ASSERT_NO_FATAL_FAILURE(
            check_plans(test, [&](const Plan& plan) { return plan.is_direct && plan.blocks * plan.tile < 3 * batch; }));
    }
}

const TestFamily level2_family([] {
    for (const char type : {'s', 'd', 'c', 'z'}) {
        const auto add = [type](const char* name, auto check) {
            add_test("level2_kernels", fmt::format("quick_{}gemv_{}", type, name), check);
        };
        add("short_columns", [type] { check_short_columns(type); });
        add("short_sums_of_small_entries", [type] { check_short_sums_of_small_entries(type); });
        add("padded_columns", [type] { check_padded_columns(type); });
        add("contiguous", [type] { check_small_matrices(type, "gemv_strided_batched", {}); });
        add("contiguous_with_gaps",
            [type] { check_small_matrices(type, "gemv_strided_batched", {0, largest_gap_bytes}); });
        add("contiguous_entries", [type] {
            check_small_matrices(type, "gemv_strided_batched", {96, 160});
            check_small_matrices(type, "gemv_batched", {0, 48});
        });
        add("staged_pieces", [type] {
            check_staged_pieces(type, "gemv_strided_batched", {96, 160});
            check_staged_pieces(type, "gemv_batched", {0, 48});
        });
        add("direct_rounds", [type] {
            check_direct_rounds(type, "gemv_strided_batched");
            check_direct_rounds(type, "gemv_batched");
        });
    }
    for (const Level2Shape& shape : level2_shapes) {
        for (const char type : shape.types) {
            const std::string line = fmt::format("{} -r {}", shape.flags, type);
            add_test("level2_shapes", fmt::format("quick_{}{}", type, shape.name),
                     [line] { check_level2_shape(line); });
            if (!std::string_view(shape.name).starts_with("gemv")) continue;
            add_test("level2_kernels", fmt::format("quick_{}{}", type, shape.name),
                     [line] { check_every_kernel(line); });
        }
    }
});

// Hopper loads these differently.
TEST(level2_paths, pre_checkin_matrices_that_outgrow_the_cache) {
    if (!session().is_gpu()) GTEST_SKIP() << "needs a GPU";
    for (const char* line : {"-f gemv -r s -m 4004 -n 3501", "-f gemv -r z -m 1501 -n 2503", "-f symv -r d -n 3702",
                             "-f trmv -r c -n 3702", "-f gemv -r s -m 5 -n 3000001", "-f gemv -r d -m 6 -n 1200001",
                             "-f gemv -r c -m 2400001 -n 3"}) {
        for (const Case& test : with_every_option(parse_case(line))) ASSERT_TRUE(is_right(test, Placement::periodic));
    }
}

// y after the same call on copies of the arrays that start half an element further on.
Values result_between_elements(Operands& operands) {
    const Type type = operands.source().data_type();
    const i64 half = size_of(type) / 2;
    Call call = operands.calls()[0];
    std::vector<Memory> copies;
    for (const Slot slot : {&Call::a, &Call::x, &Call::y}) {
        const std::vector<char> bytes = operands[slot].contents();  // fenced, so the array is their end
        const i64 size = operands[slot].use().shape.span() * size_of(type);
        copies.emplace_back(session(), half + size).write(half, &bytes[bytes.size() - size], size);
        (call.*slot).data = copies.back().data() + half;
    }
    operands.prepare_handle();
    EXPECT_EQ(operands.source().invoke(session().handle(), call), rocblas_status_success);
    Values y(operands[&Call::y].use().shape.rows);
    std::vector<char> bytes(y.size() * size_of(type));
    copies.back().read(half, bytes.data(), std::ssize(bytes));
    for (size_t i = 0; i < y.size(); ++i) y[i] = load(type, &bytes[i * size_of(type)]);
    return y;
}

// A complex array is aligned only like its parts. With no padding, the selector alone must keep such a call from the
// kernel for contiguous operands.
TEST(level2_paths, quick_complex_arrays_may_start_between_elements) {
    for (const char* line : {"-r c -m 7 -n 2100 --lda 8", "-r c -m 1100 -n 5 --lda 1101", "-r c -m 29 -n 900",
                             "-r z -m 7 -n 1100 --lda 8", "-r z -m 600 -n 5 --lda 601", "-r z -m 29 -n 900"}) {
        for (Case test : with_every_option(parse_case(fmt::format("-f gemv --alpha 2 --beta -1 {}", line)))) {
            test.data = Data::integers;
            Operands operands(session(), test, Placement::fenced);
            ASSERT_EQ(run_and_check(operands).failure, "");
            const Values expected = results(operands[&Call::y]);
            operands.reset();
            const Decision decision = decide(session(), test).at(0);
            Forcing forcing(session(), decision.problem);
            std::set<const Solution*> seen;
            for (const Candidate& candidate : decision.candidates) {
                if (!seen.insert(candidate.plan.solution).second) continue;
                forcing.select(candidate);
                ASSERT_EQ(result_between_elements(operands), expected) << test.bench_line();
            }
        }
    }
}

// What lies outside a triangle or a band is no zero to be multiplied by an infinite x.
TEST(hard_cases, quick_trmv_and_tbmv_infinity_stays_in_its_column) {
    Values x(40, 1);
    x[0] = infinity;
    const Values upper = result_of("-f trmv -r d -n 40 --uplo U", {{&Call::a, {1}}, {&Call::x, x}}, &Call::x);
    const Values band = result_of("-f tbmv -r s -n 40 -k 2 --uplo L", {{&Call::a, {1}}, {&Call::x, x}}, &Call::x);
    for (int i = 0; i < 40; ++i) {
        EXPECT_EQ(upper[i], i == 0 ? infinity : 40 - i) << i;
        EXPECT_EQ(band[i], i <= 2 ? infinity : 3) << i;
    }
}

}  // namespace
}  // namespace anyblas::clients
