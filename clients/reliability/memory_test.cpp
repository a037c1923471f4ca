// Host memory: none leaks, and each allocation may fail.
#include <malloc.h>
#include <sys/wait.h>

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <new>
#include <thread>

#include "reliability/process.hpp"

namespace {

std::atomic<long> allocations = 0, live_allocations = 0;
// Allocations with a number in this range fail.
std::atomic<long> first_failing = 0, end_of_failing = 0;

[[maybe_unused]] void* allocate(size_t bytes, size_t alignment) {
    const long number = allocations++;
    void* memory = nullptr;
    if ((number >= first_failing && number < end_of_failing) || posix_memalign(&memory, alignment, bytes) != 0)
        throw std::bad_alloc();
    ++live_allocations;
    return memory;
}

[[maybe_unused]] void release(void* memory) {
    if (memory != nullptr) --live_allocations;
    std::free(memory);
}

}  // namespace

// A sanitizer has its own operators, and finds leaks itself.
#ifndef ANYBLAS_SANITIZED
// The standard library's other forms call these.
void* operator new(size_t bytes) { return allocate(bytes, alignof(std::max_align_t)); }
void* operator new(size_t bytes, std::align_val_t alignment) { return allocate(bytes, static_cast<size_t>(alignment)); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { release(memory); }
#endif

namespace anyblas::reliability {
namespace {

// What a leak would add to.
std::map<std::string_view, long> holdings() {
    const long objects = live_allocations;
    return {{"objects", objects},
            {"files", files_in("/proc/self/fd").size()},
            {"threads", files_in("/proc/self/task").size()}};
}

void expect_no_leak(int cycles, const std::function<void()>& cycle, const Environment& environment = {}) {
    const auto body = [&] {
        cycle();
        auto before = holdings();
        before = holdings();  // now with its own nodes counted
        const size_t heap = mallinfo2().uordblks;
        for (int i = 0; i < cycles && !testing::Test::HasFailure(); ++i) cycle();
        // malloc counts the freed blocks that it keeps at hand.
        EXPECT_LT(mallinfo2().uordblks, heap + 65536);
        EXPECT_EQ(holdings(), before);
    };
    in_child(body, environment);
}

void create_call_destroy(Work& work) {
    rocblas_handle handle = nullptr;
    ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
    ASSERT_EQ(work.multiply(handle), rocblas_status_success);
    rocblas_device_malloc_base* loan = nullptr;
    ASSERT_EQ(rocblas_set_device_memory_size(handle, 4096), rocblas_status_success);
    ASSERT_EQ(rocblas_device_malloc_alloc(handle, &loan, 1, size_t{64}), rocblas_status_success);
    ASSERT_EQ(rocblas_device_malloc_free(loan), rocblas_status_success);
    ASSERT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
}

TEST(leaks, none_in_100000_cycles_of_create_call_destroy) {
    Work work(4);
    expect_no_leak(100000, [&] { create_call_destroy(work); });
}

// It may be a GPU, so nothing is computed.
TEST(leaks, none_in_looking_for_the_default_device) {
    const auto cycle = [] {
        rocblas_handle handle = nullptr;
        ASSERT_EQ(rocblas_create_handle(&handle), rocblas_status_success);
        ASSERT_EQ(rocblas_destroy_handle(handle), rocblas_status_success);
    };
    expect_no_leak(10000, cycle, {{"ANYBLAS_DEVICE", ""}});
}

TEST(leaks, none_with_the_logs_on) {
    Work work(4);
    expect_no_leak(3000, [&] { create_call_destroy(work); },
                   {{"ROCBLAS_LAYER", "7"}, {"ROCBLAS_LOG_PATH", "/dev/null"}});
}

TEST(leaks, none_from_threads_that_come_and_go) {
    Work work(100);
    const auto cycle = [&] {
        std::thread([&] { EXPECT_EQ(work.run(), rocblas_status_success); }).join();
        // A thread is listed for a moment after it has been joined.
        while (files_in("/proc/self/task").size() > 1) std::this_thread::yield();
    };
    expect_no_leak(200, cycle, {{"ANYBLAS_NUM_THREADS", "1"}});
}

// From the process's first call on, in a new process for each allocation. Returns how many there were.
long fail_each_allocation(int order, long failures, long step, const Environment& environment, bool starts_warm) {
    constexpr int none_failed = 3;
    Work work(order);
    for (long first = 0;; first += step) {
        const auto body = [&] {
            if (starts_warm) rocblas_initialize();
            first_failing = allocations + first;
            end_of_failing = first_failing + failures;
            rocblas_handle handle = nullptr;
            rocblas_status status = rocblas_create_handle(&handle);
            if (status == rocblas_status_success) status = work.run(handle);
            end_of_failing = 0;
            if (allocations <= first_failing) std::exit(none_failed);

            EXPECT_THAT(status, testing::AnyOf(rocblas_status_success, rocblas_status_memory_error));
            EXPECT_EQ(handle != nullptr ? work.run(handle) : work.run(), rocblas_status_success);
        };
        const Outcome outcome = Child(body, environment).wait();
        if (WIFEXITED(outcome.status) && WEXITSTATUS(outcome.status) == none_failed) return first;
        EXPECT_EQ(outcome.status, 0) << "failing allocation " << first << "\n" << outcome.said;
        // Lack of memory must not be taken for damage, which would cost the rest of the process its speed.
        EXPECT_THAT(lines_of(outcome.said), testing::Each(testing::ContainsRegex("out of host memory|cannot allocate")))
            << first;
        if (testing::Test::HasFailure()) return first;
    }
}

TEST(out_of_memory, while_the_first_handle_is_made) {
    const Environment generic{{"ANYBLAS_DEVICE", "host:generic"}};
    EXPECT_GT(fail_each_allocation(2, 1, 1, generic, false), 100);
}

TEST(out_of_memory, for_good_while_a_tuning_file_is_read) {
    const TemporaryDirectory files;
    std::ofstream(files / "tuning.yaml") << "{format: 1, targets: cpu-*, origin: {kind: modelled}}";
    EXPECT_GT(fail_each_allocation(2, 1 << 30, 7, {{"ANYBLAS_TUNING", files / "tuning.yaml"}}, false), 100);
}

TEST(out_of_memory, in_calls_that_log_and_use_threads) {
    const Environment busy{{"ANYBLAS_NUM_THREADS", "2"}, {"ROCBLAS_LAYER", "7"}, {"ROCBLAS_LOG_PATH", "/dev/null"}};
    for (const long failures : {1, 1 << 30})
        EXPECT_GT(fail_each_allocation(threaded_order, failures, 1, busy, true), 20);
}

}  // namespace
}  // namespace anyblas::reliability
