// The paths of gemm_wgmma that only some plans take. Each test forces every candidate that takes its path.
#include "common/timing.hpp"
#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

constexpr const char *half = "-r h --compute_type s", *brain = "-r bf16_r --compute_type s",
                     *widening = "-r h --c_type s --d_type s --compute_type s",
                     *bytes = "-r i8_r --c_type i32_r --d_type i32_r --compute_type i32_r";

class wgmma_paths : public testing::Test {
protected:
    void SetUp() override {
        const Decision decision = decide(session(), product(half, "-m 256 -n 256 -k 256")).front();
        if (std::ranges::none_of(decision.candidates, is_wgmma)) GTEST_SKIP() << "this device has no wgmma";
    }

    static bool is_wgmma(const Candidate& candidate) { return candidate.plan.solution->kernel->name == "gemm_wgmma"; }

    static Case product(const char* types, const std::string& flags, const char* function = "gemm_ex") {
        Case test = parse_case(fmt::format("-f {} {} {}", function, types, flags));
        test.data = Data::integers;
        test.pack();
        return test;
    }

    // Returns how many candidates take the path.
    static int check_where(bool (*takes_path)(const Plan&), Case test, Placement placement) {
        int runs = 0;
        const Decision decision = decide(session(), test).front();
        for (const Candidate& candidate : decision.candidates) {
            if (!is_wgmma(candidate) || !takes_path(candidate.plan)) continue;
            test.call.algo = rocblas_gemm_algo_solution_index;
            test.call.solution_index = candidate.index;
            EXPECT_TRUE(is_right(test, placement));
            ++runs;
        }
        return runs;
    }

    static void expect_right_where(bool (*takes_path)(const Plan&), const Case& test,
                                   Placement placement = Placement::guarded) {
        EXPECT_GT(check_where(takes_path, test, placement), 0)
            << "no candidate takes the path in " << test.bench_line();
    }
};

TEST_F(wgmma_paths, quick_shares_add_up_in_a_cluster) {
    const auto in_cluster = [](const Plan& plan) { return plan.shape.blocks_k > 1; };
    for (const char* types : {half, brain, widening, bytes}) {
        for (const char* flags :
             {"--transposeA T -m 600 -n 40 -k 2064", "--transposeB T -m 203 -n 171 -k 1037 --alpha 2 --beta -3",
              "-m 392 -n 264 -k 1040 --beta 1 --outofplace --pointer_mode device"})
            expect_right_where(in_cluster, product(types, flags));
    }
    expect_right_where(in_cluster, product(half, "-m 136 -n 72 -k 1544 --batch_count 5", "gemm_batched_ex"));

    Case rounded = product(brain, "--transposeA T -m 600 -n 136 -k 2064");
    rounded.data = Data::uniform;
    expect_right_where(in_cluster, rounded);
}

// Which of these shapes get lowered tiles depends on the card's bandwidth.
TEST_F(wgmma_paths, quick_lowered_tiles_keep_to_their_rows) {
    const auto is_lowered = [](const Plan& plan) { return plan.tile_m < plan.solution->parameter("tile_m"); };
    const i64 rows = 140 * i64{session().info().compute_units};
    for (const char* types : {half, widening, bytes}) {
        int runs = 0;
        for (const char* flags : {"-n 8", "-n 16 --transposeB T --alpha 2 --beta -3"}) {
            for (const i64 m : {rows, rows - 5})
                runs +=
                    check_where(is_lowered, product(types, fmt::format("--transposeA T -m {} -k 4128 {}", m, flags)),
                                Placement::periodic);
        }
        EXPECT_GT(runs, 0) << "no candidate lowers its tiles with " << types;
    }
}

// An odd length shifts each entry of the batch differently.
TEST_F(wgmma_paths, quick_whole_columns_leave_as_one_run) {
    for (const int m : {1, 7, 40, 63, 127, 135, 191, 197, 255}) {
        const auto is_packed = [](const Plan& plan) { return plan.split == 1 && plan.schedule.tiles_m == 1; };
        for (const int n : {3, 273}) {
            const std::string flags = fmt::format("--transposeA T -m {} -n {} -k 72 --alpha -2 --batch_count 9", m, n);
            expect_right_where(is_packed, product(half, flags, "gemm_strided_batched_ex"), Placement::fenced);
            expect_right_where(is_packed, product(brain, flags + " --misalign cd", "gemm_batched_ex"));
        }
    }
}

// The copy engine still reads one run while the next tile's is staged.
TEST_F(wgmma_paths, pre_checkin_runs_are_the_same_under_load) {
    for (const int m : {45, 101, 167, 229}) {
        Case test = product(half, fmt::format("--transposeA T -m {} -n 301 -k 40 --batch_count 700", m),
                            "gemm_strided_batched_ex");
        test.data = Data::uniform;
        const Decision decision = decide(session(), test).front();
        for (const Candidate& candidate : decision.candidates) {
            if (!is_wgmma(candidate) || candidate.plan.schedule.tiles_m > 1) continue;
            test.call.algo = rocblas_gemm_algo_solution_index;
            test.call.solution_index = candidate.index;
            EXPECT_TRUE(is_repeatable(test));
        }
    }
}

}  // namespace
}  // namespace anyblas::clients
