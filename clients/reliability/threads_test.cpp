// Threads with a handle each, fork, and the host device's own threads.
#include <sched.h>
#include <unistd.h>

#include <latch>
#include <regex>
#include <thread>

#include "reliability/process.hpp"
#include "runtime/files.hpp"

namespace anyblas::reliability {
namespace {

using testing::HasSubstr;

constexpr int racers = 8, rounds = 6, calls_in_work = 4;

void race_from_the_first_call() {
    std::latch start(racers);
    std::vector<std::jthread> threads;
    threads.reserve(racers);
    for (int racer = 0; racer < racers; ++racer) {
        threads.emplace_back([&start, racer] {
            start.arrive_and_wait();
            for (int round = 0; round < rounds; ++round)
                EXPECT_EQ(Work(round == 1 ? threaded_order : 3 + racer + round).run(), rocblas_status_success);
        });
    }
}

TEST(threads, race_from_the_first_call) {
    for (int process = 0; process < 3; ++process)
        EXPECT_EQ(in_child(race_from_the_first_call, {{"ANYBLAS_NUM_THREADS", "3"}}), "");
}

TEST(threads, that_race_to_a_missing_catalog_get_one_warning) {
    EXPECT_THAT(lines_of(in_child(race_from_the_first_call, {{"ANYBLAS_CATALOG_DIR", "/nowhere"}})),
                testing::ElementsAre(HasSubstr("/nowhere/cpu-")));
}

// With the numbers taken out, each function has one line for each log. Lines that ran together would add others.
void expect_whole_lines(const std::string& text) {
    const std::regex number("(0x[0-9a-f]+)|[0-9]+");
    std::map<std::string, int> shapes;
    for (const std::string& line : lines_of(text)) {
        if (line.find("_handle") == std::string::npos) ++shapes[std::regex_replace(line, number, "#")];
    }
    EXPECT_THAT(shapes, testing::SizeIs(2 * calls_in_work));
    EXPECT_THAT(shapes, testing::Each(testing::Pair(testing::_, racers * rounds)));
}

TEST(threads, log_lines_never_interleave) {
    expect_whole_lines(in_child(race_from_the_first_call, {{"ROCBLAS_LAYER", "3"}}));
    const TemporaryDirectory logs;
    const Environment to_files{
        {"ROCBLAS_LAYER", "7"}, {"ROCBLAS_LOG_PATH", logs / "calls"}, {"ROCBLAS_LOG_PROFILE_PATH", logs / "profile"}};
    EXPECT_EQ(in_child(race_from_the_first_call, to_files), "");
    expect_whole_lines(read_file(logs / "calls"));
    int counted = 0;
    for (const std::string& line : lines_of(read_file(logs / "profile"))) {
        ASSERT_THAT(line, testing::MatchesRegex(R"(- \{ rocblas_function: [^{}]*, call_count: [0-9]+ \})"));
        counted += std::stoi(line.substr(line.rfind(':') + 1));
    }
    EXPECT_EQ(counted, racers * rounds * calls_in_work);
}

std::vector<fs::path> own_threads() { return files_in("/proc/self/task"); }

// Returns that CPU.
int keep_to_one_cpu() {
    const int cpu = sched_getcpu();
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(cpu, &only);
    EXPECT_EQ(sched_setaffinity(0, sizeof only, &only), 0);
    return cpu;
}

void expect_threads_on(int cpu, size_t count) {
    EXPECT_EQ(own_threads().size(), count);
    for (const fs::path& thread : own_threads())
        EXPECT_THAT(read_file(thread / "status"), HasSubstr(fmt::format("Cpus_allowed_list:\t{}\n", cpu)));
}

TEST(host_threads, keep_to_the_affinity_and_the_count_they_are_given) {
    for (const auto& [setting, count] : std::map<std::string, size_t>{{"", 1}, {"1", 1}, {"3", 3}, {"many", 1}}) {
        const auto body = [count = count] {
            const int cpu = keep_to_one_cpu();
            EXPECT_EQ(Work(2 * threaded_order).run(), rocblas_status_success);
            expect_threads_on(cpu, count);
        };
        EXPECT_EQ(lines_of(in_child(body, {{"ANYBLAS_NUM_THREADS", setting}})).size(), setting == "many" ? 1U : 0U);
    }
}

TEST(fork, child_keeps_the_handle_and_starts_threads_of_its_own) {
    const auto parent = [] {
        rocblas_handle handle = nullptr;
        ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
        Work work(2 * threaded_order);
        ASSERT_EQ(work.run(handle), rocblas_status_success);
        in_child([&] {
            const int cpu = keep_to_one_cpu();
            EXPECT_EQ(work.run(handle), rocblas_status_success);
            expect_threads_on(cpu, 3);
            in_child([&] { EXPECT_EQ(work.run(), rocblas_status_success); });
        });
        EXPECT_EQ(work.run(handle), rocblas_status_success);
        EXPECT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
    };
    in_child(parent, {{"ANYBLAS_NUM_THREADS", "3"}});
}

// Each fork falls while other threads open the device, read the catalog, choose kernels, log, or hold the pool.
TEST(fork, in_the_middle_of_other_threads_calls) {
    const auto parent = [] {
        const auto keep_calling = [](const std::stop_token& stop, int order) {
            while (!stop.stop_requested()) EXPECT_EQ(Work(order).run(), rocblas_status_success);
        };
        const std::jthread small(keep_calling, 2), other(keep_calling, 3), large(keep_calling, threaded_order);
        for (int forks = 0; forks < 8 && !testing::Test::HasFailure(); ++forks) {
            std::this_thread::sleep_for(std::chrono::microseconds(300));
            in_child([] {
                alarm(20);
                EXPECT_EQ(Work(threaded_order).run(), rocblas_status_success);
            });
        }
    };
    for (int process = 0; process < 12 && !HasFailure(); ++process) {
        in_child(parent, {{"ANYBLAS_NUM_THREADS", "2"},
                          {"ANYBLAS_DEVICE", process % 3 == 0 ? "host:generic" : "host"},
                          {"ROCBLAS_LAYER", process % 2 == 0 ? "7" : "0"},
                          {"ROCBLAS_LOG_PATH", "/dev/null"}});
    }
}

}  // namespace
}  // namespace anyblas::reliability
