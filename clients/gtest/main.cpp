#include <unistd.h>

#include "gtest/support.hpp"

static const pid_t first_process = getpid();

// NOLINTBEGIN(bugprone-reserved-identifier)
// Tests ask for more memory than there is, and expect a status.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "allocator_may_return_null=1"; }
// What the other threads held is lost to a child of fork, and is no leak of the library's.
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return getpid() != first_process; }
// NOLINTEND(bugprone-reserved-identifier)

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    try {
        anyblas::clients::register_tests();
    } catch (const std::exception& error) {
        fmt::print(stderr, "anyblas-test: {}\n", error.what());
        return 1;
    }
    return RUN_ALL_TESTS();
}
