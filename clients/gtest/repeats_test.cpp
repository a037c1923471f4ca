// A handle keeps the launches of a repeated call that takes several. They must not outlive what they depend on.
#include "gtest/cases.hpp"
#include "gtest/watched_device.hpp"

namespace anyblas::clients {
namespace {

// A call is noted, then recorded, and once more if that allocated. The last run repeats the launches.
constexpr int runs = 4;

std::vector<Case> cases_with_scratch() {
    std::vector<Case> cases{parse_case("-f trmm -r s -m 70 -n 5 --alpha 2"),
                            parse_case("-f symm -r d -m 70 -n 5 --alpha 2 --beta 3")};
    // Hopper repacks these operands.
    if (session().is_gpu())
        cases.push_back(
            parse_case("-f gemm_ex -r h --compute_type s -m 701 -n 603 -k 1001 --lda 701 --ldb 1001 --alpha 2"));
    return cases;
}

void expect_right_every_time(Operands& operands) {
    for (int run = 0; run < runs; ++run)
        EXPECT_EQ(run_and_check(operands).failure, "") << "run " << run << " of " << operands.source().bench_line();
}

TEST(repeats, quick_follow_the_scalars) {
    std::vector<Case> cases = cases_with_scratch();
    cases.push_back(parse_case(session().is_gpu() ? "-f trsm -r d -m 1100 -n 40" : "-f trsm -r d -m 70 -n 5"));
    for (Case& test : cases) {
        for (const bool device_scalars : {false, true}) {
            test.device_scalars = device_scalars;
            Operands operands(session(), test, Placement::guarded);
            operands[&Call::alpha].set(0, 0, 0, -test.alpha);
            operands.reset();
            for (int run = 0; run < runs; ++run) ASSERT_EQ(operands.run(), rocblas_status_success);
            operands[&Call::alpha].set(0, 0, 0, test.alpha);
            expect_right_every_time(operands);
        }
    }
}

TEST(repeats, quick_tell_operands_of_one_shape_apart) {
    for (Case& test : cases_with_scratch()) {
        Operands first(session(), test, Placement::guarded);
        ++test.seed;
        Operands second(session(), test, Placement::guarded);
        for (int run = 0; run < runs; ++run) {
            for (Operands* operands : {&first, &second}) EXPECT_EQ(run_and_check(*operands).failure, "");
        }
    }
}

TEST(repeats, quick_leave_a_workspace_that_was_taken_back) {
    constexpr i64 bytes = 4 << 20;
    const std::vector<char> pattern(bytes, 7);
    for (const Case& test : cases_with_scratch()) {
        Session own;
        Operands operands(own, test, Placement::guarded);
        Memory first(own, bytes), second(own, bytes);
        ASSERT_EQ(rocblas_set_workspace(own.handle(), first.data(), bytes), rocblas_status_success);
        expect_right_every_time(operands);

        ASSERT_EQ(rocblas_set_workspace(own.handle(), second.data(), bytes), rocblas_status_success);
        first.write(0, pattern.data(), bytes);
        expect_right_every_time(operands);
        std::vector<char> left(bytes);
        first.read(0, left.data(), bytes);
        EXPECT_TRUE(left == pattern) << test.bench_line();
    }
}

TEST(repeats, quick_take_new_scratch_on_another_stream) {
    if (session().is_host()) GTEST_SKIP() << "the host has no streams";
    const Session other;
    char made_up = 0;  // the simulator takes any handle
    const Stream other_stream = other.is_gpu() ? other.stream() : &made_up;
    for (const Case& test : cases_with_scratch()) {
        Operands operands(session(), test, Placement::guarded);
        WatchedDevice& device = WatchedDevice::fresh();
        const BareHandle handle(device);
        for (const Stream stream : {session().stream(), other_stream}) {
            const int allocations = device.allocations;
            for (int run = 0; run < runs; ++run) {
                operands.reset();
                session().synchronize();
                ASSERT_EQ(handle.run(operands, stream), rocblas_status_success);
                device.synchronize(stream);
                EXPECT_EQ(check(operands).failure, "");
            }
            EXPECT_GT(device.allocations, allocations) << test.bench_line();
        }
    }
}

}  // namespace
}  // namespace anyblas::clients
