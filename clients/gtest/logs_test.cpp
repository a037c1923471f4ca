// ROCBLAS_LAYER's logs: their formats, that they replay, and that threads, forks and exits leave them whole.
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#include "gtest/cases.hpp"

namespace anyblas::clients {
namespace {

using Lines = std::vector<std::string>;

// Handles that are made while this lives log to a new file.
class Log {
public:
    explicit Log(int layer) {
        static int count = 0;
        path = fmt::format("{}anyblas-log-{}-{}", testing::TempDir(), getpid(), count++);
        session();  // the other tests' handle must not log
        setenv("ROCBLAS_LAYER", std::to_string(layer).c_str(), 1);
        setenv("ROCBLAS_LOG_PATH", path.c_str(), 1);
    }
    Log(const Log&) = delete;
    ~Log() {
        unsetenv("ROCBLAS_LAYER");
        unsetenv("ROCBLAS_LOG_PATH");
        unlink(path.c_str());
    }

    Lines lines() const {
        Lines all;
        std::ifstream file(path);
        for (std::string line; std::getline(file, line);) all.push_back(line);
        return all;
    }

    std::string path;
};

// The profile is written at exit.
void in_child(const std::function<void()>& body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        body();
        std::exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

void* at(u64 address) { return reinterpret_cast<void*>(address); }

// With m = 0 nothing is touched.
void empty_sgemm(rocblas_handle handle, float alpha, int n = 40) {
    const float beta = 0;
    rocblas_sgemm(handle, rocblas_operation_none, rocblas_operation_transpose, 0, n, 24, &alpha,
                  static_cast<float*>(at(0xa000)), 96, static_cast<float*>(at(0xc000)), 40, &beta,
                  static_cast<float*>(at(0xe000)), 96);
}

TEST(logs, quick_trace_and_bench_have_rocblas_formats) {
    const Log log(rocblas_layer_mode_log_trace | rocblas_layer_mode_log_bench);
    rocblas_handle handle = nullptr;
    ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
    empty_sgemm(handle, 0.1F);
    rocblas_set_atomics_mode(handle, rocblas_atomics_not_allowed);
    const rocblas_float_complex alpha{1.5F, -2};
    rocblas_cscal_64(handle, 0, &alpha, nullptr, 1);
    const auto illegal = static_cast<rocblas_operation>(rocblas_fill_upper);
    EXPECT_EQ(rocblas_dgemv(handle, illegal, 1, 1, nullptr, nullptr, 1, nullptr, 1, nullptr, nullptr, 1),
              rocblas_status_invalid_value);
    rocblas_destroy_handle(handle);
    EXPECT_EQ(
        log.lines(),
        (Lines{"rocblas_create_handle,atomics_allowed",
               "rocblas_sgemm,N,T,0,40,24,0.1,0xa000,96,0xc000,40,0,0xe000,96,atomics_allowed",
               ("./rocblas-bench -f gemm -r f32_r --transposeA N --transposeB T -m 0 -n 40 -k 24 --alpha 0.1 "
                "--lda 96 --ldb 40 --beta 0 --ldc 96"),
               "rocblas_set_atomics_mode,0,atomics_allowed", "rocblas_cscal_64,0,(1.5,-2),0x0,1,atomics_not_allowed",
               ("./rocblas-bench --api 1 -f scal --a_type f32_c --b_type f32_c -n 0 --alpha 1.5 --alphai -2 "
                "--incx 1 --atomics_not_allowed"),
               "rocblas_dgemv,?,1,1,nan,0x0,1,0x0,1,nan,0x0,1,atomics_not_allowed",
               "rocblas_destroy_handle,atomics_not_allowed"}));
}

TEST(logs, quick_kernels_are_named_on_request) {
    const Log log(rocblas_layer_mode_log_internal);
    Session logged;
    Operands operands(logged, parse_case("-f gemm -m 8 -n 8 -k 8"));
    EXPECT_EQ(run_and_check(operands).failure, "");
    ASSERT_EQ(log.lines().size(), 1U);
    EXPECT_TRUE(log.lines()[0].starts_with("anyblas_kernel,gemm sss NN m=8 n=8 k=8,gemm_")) << log.lines()[0];
}

TEST(logs, quick_profile_counts_each_process_once) {
    if (!session().is_host()) GTEST_SKIP() << "a GPU's runtime does not survive a fork";
    const Log log(rocblas_layer_mode_log_profile);
    in_child([] {
        static rocblas_handle handle = nullptr;
        rocblas_create_handle(&handle);
        for (const float alpha : {1.5F, 7.0F}) empty_sgemm(handle, alpha);
        in_child([] { empty_sgemm(handle, -1); });
        std::atexit([] { empty_sgemm(handle, 3); });
    });
    constexpr std::string_view entry =
        "- {{ rocblas_function: \"rocblas_sgemm\", atomics_mode: atomics_allowed, transA: 'N', transB: 'T', M: 0, "
        "N: 40, K: 24, alpha: {}, lda: 96, ldb: 40, beta: 0.0, ldc: 96, call_count: {} }}";
    EXPECT_EQ(log.lines(), (Lines{fmt::format(entry, "-1.0", 1), fmt::format(entry, "2.0", 3)}));
}

TEST(logs, quick_threads_never_interleave) {
    constexpr int threads = 8, calls = 500;
    const Log log(rocblas_layer_mode_log_bench);
    std::vector<std::jthread> workers(threads);
    for (int n = 0; n < threads; ++n) {
        workers[n] = std::jthread([n] {
            const Session own;
            for (int call = 0; call < calls; ++call) empty_sgemm(own.handle(), 1, n);
        });
    }
    workers.clear();
    const std::vector<WorkloadCall> read = read_workload(log.path);
    EXPECT_EQ(read.size(), size_t{threads});
    for (const WorkloadCall& call : read) EXPECT_EQ(call.count, calls);
}

TEST(logs, quick_a_file_is_emptied_unless_another_process_logs_to_it) {
    if (!session().is_host()) GTEST_SKIP() << "a GPU's runtime does not survive a fork";
    const Log log(rocblas_layer_mode_log_bench);
    std::ofstream(log.path) << "old\n";
    const Session first;
    empty_sgemm(first.handle(), 1);
    in_child([&] {
        // Another spelling makes it open the file again, as a process of its own would.
        setenv("ROCBLAS_LOG_BENCH_PATH", ("/." + std::filesystem::absolute(log.path).string()).c_str(), 1);
        empty_sgemm(Session().handle(), 1);
    });
    ASSERT_EQ(log.lines().size(), 2U);
    EXPECT_EQ(log.lines()[0], log.lines()[1]);
}

// What a log cannot know: the data, and how far apart the entries of a pointer array lie.
std::string identity(Case test, bool with_scalars) {
    test.data = Data::uniform;
    test.device_scalars = false;
    test.misaligned.clear();
    if (!with_scalars || test.routine().name == "rot") test.alpha = test.beta = 1;
    for (auto [value, slot] : {std::pair(&test.alpha, &Call::alpha), std::pair(&test.beta, &Call::beta)}) {
        if (test.function->has(Field::data, slot)) *value = rounded(test.type(slot), *value);
    }
    return fmt::format("{} {}", test.function->name, test.bench_line());
}

TEST(logs, pre_checkin_every_function_replays_from_bench_and_profile) {
    if (!session().is_host()) GTEST_SKIP() << "a GPU's runtime does not survive a fork";
    std::vector<Case> cases;
    Random random(1);
    for (const Variant& variant : all_variants()) {
        const std::vector<Case> options = with_every_option(variant.test);
        Case& test = cases.emplace_back(options[random.next() % options.size()]);
        set_sizes(test, 5);
        if (test.call.form != Form::plain) test.call.batch = 2;
        draw_layout(test, random);
        test.in_place &= test.routine().name != "geam" || test.call.trans_a == rocblas_operation_none;
        test = parse_case(test.bench_line());
    }
    const Log log(rocblas_layer_mode_log_trace | rocblas_layer_mode_log_bench | rocblas_layer_mode_log_profile);
    in_child([&] {
        Session logged;
        for (const Case& test : cases) Operands(logged, test).run();
    });

    const std::vector<WorkloadCall> bench = read_workload(log.path);
    ASSERT_EQ(bench.size(), cases.size());
    std::multiset<std::string> made, profiled;
    for (size_t i = 0; i < cases.size(); ++i) {
        ASSERT_EQ(identity(bench[i].test, true), identity(cases[i], true));
        Operands operands(session(), bench[i].test);
        ASSERT_EQ(run_and_check(operands).failure, "") << bench[i].test.bench_line();
        made.insert(identity(cases[i], false));
    }
    for (const WorkloadCall& call : read_workload(log.path, {}, {}, WorkloadFormat::yaml)) {
        profiled.insert(identity(call.test, false));
    }
    EXPECT_EQ(profiled, made);
}

}  // namespace
}  // namespace anyblas::clients
