// Reading, writing and drawing bench lines.
#include <unistd.h>

#include <fstream>

#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

std::vector<WorkloadCall> read_text(const std::string& text, const WorkloadFilter& filter = {}) {
    struct File {
        std::string path = fmt::format("{}anyblas-workload-{}", testing::TempDir(), getpid());
        ~File() { unlink(path.c_str()); }
    } file;
    std::ofstream(file.path, std::ios::binary) << text;
    return read_workload(file.path, filter);
}

std::string error_of(const std::string& text) {
    try {
        read_text(text);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "";
}

TEST(workload, quick_reads_a_log_among_other_output) {
    const std::string text =
        "\xEF\xBB\xBF# class big: comment\r\n"
        "./rocblas-bench -f gemm -r f64_r -m 010 --alpha -1e-3 --atomics_not_allowed\r\n"
        "\r\n"
        "-- Loading model, see rocblas-bench for more\n"
        "rocblas-bench INFO: lda raised\n"
        "# rocblas-bench -f gemm -m 1\n"
        "# class small\n"
        "[rank 1]\tanyblas-bench --api 1 -f gemm_batched --batch 7 -i 3  # a remark\n"
        "-f gemm_ex -r h";
    const std::vector<WorkloadCall> calls = read_text(text);
    ASSERT_EQ(calls.size(), 3U);
    EXPECT_STREQ(calls[0].test.function->name, "rocblas_dgemm");
    EXPECT_EQ(calls[0].class_name, "big");
    EXPECT_EQ(calls[0].test.call.m, 10);
    EXPECT_EQ(calls[0].test.alpha, -1e-3);
    EXPECT_STREQ(calls[1].test.function->name, "rocblas_sgemm_batched_64");
    EXPECT_EQ(calls[1].test.call.batch, 7);
    EXPECT_EQ(calls[1].run.iters, 3);
    EXPECT_TRUE(calls[2].origin.ends_with(":9"));
    EXPECT_EQ(read_text(text, {.classes = "small"}).size(), 2U);
    EXPECT_EQ(read_text(text, {.function = "_ex"}).size(), 1U);
}

TEST(workload, quick_errors_name_the_line_and_the_cause) {
    const std::pair<std::string, std::string> cases[] = {
        {"-f gemm -m 1,5", "1,5"},
        {"-f gemm -m 3000000000", "--api"},
        {"-f gemm --transposeA X", "--transposeA"},
        {"-f gemm --colour 3", "colour"},
        {"-f gemm -r i8_r", "i8_r"},
        {"-f gemm -m", "sizem"},
    };
    for (const auto& [line, cause] : cases) {
        const std::string error = error_of("\n" + line);
        EXPECT_TRUE(error.find(":2: ") != error.npos && error.find(cause) != error.npos) << line << ": " << error;
    }
    EXPECT_NE(error_of("nothing here\n").find("no bench lines"), std::string::npos);
}

TEST(workload, pre_checkin_every_bench_line_reads_back) {
    Random random(1);
    for (const Variant& variant : all_variants()) {
        Case test = with_every_option(variant.test).back();
        set_sizes(test, 5);
        draw_layout(test, random);
        const Case read = parse_case(test.bench_line());
        ASSERT_STREQ(read.function->name, test.function->name) << test.bench_line();
        ASSERT_EQ(read.bench_line(), test.bench_line());
    }
}

TEST(workload, quick_draw_keeps_layout_and_multiples_of_8) {
    const std::vector<WorkloadCall> calls =
        read_text("-f gemm --transposeA T -m 1024 -n 1001 -k 8 --lda 8 --ldb 8 --ldc 1024");
    for (int seed = 0; seed < 50; ++seed) {
        const std::vector<WorkloadCall> drawn = draw_workload(calls, std::to_string(seed));
        ASSERT_EQ(drawn.size(), 2U);
        EXPECT_NE(drawn[0].test.bench_line(), drawn[1].test.bench_line());
        EXPECT_EQ(drawn[1].test.bench_line(), draw_workload(calls, std::to_string(seed))[1].test.bench_line());
        const Call& call = drawn[0].test.call;
        EXPECT_TRUE(call.m % 8 == 0 && call.m >= 512 && call.m <= 2048) << call.m;
        EXPECT_TRUE(call.n % 8 != 0 && call.n >= 500 && call.n <= 2002) << call.n;
        EXPECT_TRUE(call.trans_a == rocblas_operation_transpose && call.a.ld == call.k && call.c.ld == call.m);
    }
}

}  // namespace
}  // namespace anyblas::clients
