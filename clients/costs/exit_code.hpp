// The main function of a program that gives a verdict.
#pragma once

#include <cstdio>
#include <exception>

namespace anyblas::clients {

// 0 if it passes, 1 if it does not, and 2 if it cannot tell.
inline int exit_code_of(const char* program, bool (*passes)(int, char**), int argc, char** argv) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    try {
        return passes(argc, argv) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", program, error.what());
        return 2;
    }
}

}  // namespace anyblas::clients
