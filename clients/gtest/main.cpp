#include "gtest/support.hpp"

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
