// Level 1 on long vectors that start anywhere, which a GPU cuts into a body of packed or woven accesses, and a tail.
#include "common/timing.hpp"
#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

// Odd strides give the entries of x and y every distance from 16 bytes, alike and unlike.
void check_every_start(const std::string& line) {
    for (const int y_stride : {9003, 9004}) {
        Case test = parse_case(fmt::format(
            "{} -n 9001 --stride_x 9003 --stride_y {} --batch_count 5 --alpha 0.6 --beta 0.8", line, y_stride));
        test.misaligned = "xy";
        const auto has_body_and_tail = [](const Plan& plan) { return !plan.is_by_element; };
        ASSERT_NO_FATAL_FAILURE(
            with_plans(test, has_body_and_tail, [&] { ASSERT_TRUE(is_right(test, Placement::guarded)); }));
    }
}

TEST(level1_starts, quick_only_brief_reductions_start_early) {
    if (session().is_host()) GTEST_SKIP() << "a GPU's kernel";
    const auto starts_early = [](const std::string& line) {
        const Decision decision = decide(session(), parse_case(line)).at(0);
        return std::ranges::any_of(decision.candidates, [](const Candidate& one) { return one.plan.early_blocks > 0; });
    };
    for (const char* function : {"nrm2", "nrm2_batched --batch_count 3", "dot_strided_batched --batch_count 3"}) {
        EXPECT_TRUE(starts_early(fmt::format("-f {} -r d -n 4000", function))) << function;
        EXPECT_FALSE(starts_early(fmt::format("-f {} -r d -n 200000000", function))) << function;
    }
}

const TestFamily level1_family([] {
    for (const char* function : {"copy", "swap", "scal", "axpy", "rot", "dot", "asum", "nrm2", "iamax"}) {
        for (const char type : {'s', 'd', 'c', 'z'}) {
            const std::string line = fmt::format("-f {}_strided_batched -r {}", function, type);
            add_test("level1_starts", fmt::format("quick_{}{}", type, function), [line] { check_every_start(line); });
        }
    }
    for (const char* function : {"scal", "axpy", "rot", "dot", "nrm2"}) {
        const std::string line = fmt::format("-f {}_strided_batched_ex -r f16_r --compute_type f32_r", function);
        add_test("level1_starts", fmt::format("quick_h{}", function), [line] { check_every_start(line); });
    }
});

}  // namespace
}  // namespace anyblas::clients
