// Reading, writing and drawing bench lines.
#include <unistd.h>

#include <fstream>

#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

std::vector<WorkloadCall> read_text(const std::string& text, const WorkloadFilter& filter = {},
                                    WorkloadFormat format = WorkloadFormat::bench_lines) {
    struct File {
        std::string path = fmt::format("{}anyblas-workload-{}", testing::TempDir(), getpid());
        ~File() { unlink(path.c_str()); }
    } file;
    std::ofstream(file.path, std::ios::binary) << text;
    return read_workload(file.path, filter, {}, format);
}

std::string error_of(const std::string& text, WorkloadFormat format = WorkloadFormat::bench_lines) {
    try {
        read_text(text, {}, format);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "";
}

// Each call's count and flags, on a line.
std::string summary(const std::string& text, WorkloadFormat format) {
    std::string lines;
    for (const WorkloadCall& call : read_text(text, {}, format)) {
        lines += fmt::format("{} {}\n", call.count, call.test.bench_line());
    }
    return lines;
}

std::string with_line_ends(const std::string& text, std::string_view end) {
    std::string changed;
    for (const char letter : text) changed += letter == '\n' ? end : std::string_view(&letter, 1);
    return changed;
}

const std::string csv_heading =
    "transA,transB,M,N,batch_count,K,alpha,beta,lda,ldb,ldc,input_type,output_type,compute_type,solution_index\n";

TEST(workload, quick_files_as_people_save_them_read_like_clean_ones) {
    const std::string bench = "./rocblas-bench -f gemm -m 3\n", entry = "- { rocblas_function: \"rocblas_sdot\", N: ";
    const std::pair<WorkloadFormat, std::string> files[] = {
        {WorkloadFormat::bench_lines, bench + "./rocblas-bench -f dot -n 4\n" + bench},
        {WorkloadFormat::yaml, entry + "3, call_count: 2 }\n" + entry + "4, call_count: 1 }\n"},
        {WorkloadFormat::csv, csv_heading + "N,T,9,4,1,2,1.5,0,9,4,9,f32_r,f32_r,f32_r,17\n"},
    };
    for (const auto& [format, text] : files) {
        const std::string clean = summary(text, format);
        for (const char* end : {"\r\n", "\r", "\n\n \t\n", "\n# a comment\n",
                                "\nEpoch 1: loss [0.3, {\n- loading: done\n-f model.bin\n 50%\r100%\n"}) {
            EXPECT_EQ(summary("\xEF\xBB\xBF" + with_line_ends(text, end), format), clean) << end;
        }
    }
    for (const auto& [format, text] : std::span(files).first(2)) {
        EXPECT_EQ(summary("[rank 1] step #3, function: main" + text, format), summary(text, format));
    }
    EXPECT_EQ(read_text("rocblas-bench -f \"gemm\" \\\n  -m 7").at(0).test.call.m, 7);
}

TEST(workload, quick_yaml_expands_lists_and_merges) {
    const std::string text =
        "- &base\n"
        "  function: trsm\n"
        "  precision: d\n"
        "  size: [{m: 2, n: 3}, {M: 4, N: 5}]\n"
        "  trans: [N, T]\n"
        "- {<<: *base, trans: C, side: R}\n";
    const std::vector<WorkloadCall> calls = read_text(text, {}, WorkloadFormat::yaml);
    ASSERT_EQ(calls.size(), 6U);
    EXPECT_EQ(calls[5].test.bench_line(),
              "-f trsm -r f64_r --side R --uplo U --transposeA C --diag N -m 4 -n 5 --alpha 1 --lda 5 --ldb 4 "
              "--initialization rand_int");
}

TEST(workload, quick_doubtful_and_oversized_files_are_refused_at_their_line) {
    using enum WorkloadFormat;
    std::string aliases = "- {function: gemm, M: [&a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]";
    for (int level = 1; level < 9; ++level) {
        aliases += fmt::format(", &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]", level, level - 1);
    }
    std::string many;
    for (int m = 0; m <= 50'000; ++m) many += fmt::format("-f gemm -m {}\n", m);
    const std::string digits = "[1, 2, 3, 4, 5, 6, 7, 8, 9]";
    const std::tuple<WorkloadFormat, std::string, std::string> cases[] = {
        {yaml, "- {function: gemm}\n- {function: gemm, colour: 3}", ":2: unknown key 'colour'"},
        {yaml, "- {function: gemm, m: 1, M: 2}", ":1: 'm' is given twice"},
        {yaml, "- {function: gemm, M: 1 -n 2}", ":1: 'M' must be one number"},
        {yaml, "- {function: gemm, call_count: 1}\n- { rocblas_function: \"rocblas_sgemm\", M: 1", ":2: "},
        {yaml, "- {M: 1}", ":1: the entry has neither"},
        {yaml, aliases + "]}", ":1: it passes the limit"},
        {yaml, "- " + std::string(5000, '['), ":1: "},
        {yaml, fmt::format("- {{function: gemm, M: {0}, N: {0}, K: {0}, lda: {0}}}", digits), "4096 combinations"},
        {yaml, std::string(300'000, '\n'), "256 KiB"},
        {csv, csv_heading + "N,T,9.000,4,1,2,1,0,9,4,9,f32_r,f32_r,f32_r,17", ":2: M is '9.000'"},
        {csv, csv_heading + "N,T,9,000,4,1,2,1,0,9,4,9,f32_r,f32_r,f32_r,17", ":2: the row has 16 cells"},
        {csv, "transA,transB,M\n", ":1: the column N is missing"},
        {bench_lines, "\n" + std::string(2'000'000, 'x'), ":2: the line is longer"},
        {bench_lines, "\xFF\xFE-", ":1: the file is UTF-16"},
        {bench_lines, many, ":50001: there are more than"},
    };
    for (const auto& [format, text, cause] : cases) {
        const std::string error = error_of(text, format);
        EXPECT_NE(error.find(cause), error.npos) << cause << " is not in: " << error;
    }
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
