// From sm_90 a kernel starts some 2 microseconds before it may touch memory, which is idle meanwhile. So its first
// blocks ask L2 for the beginning of its operands.
#pragma once

#include "args/element.hpp"

namespace anyblas {

struct HeadStart {
    static constexpr int blocks = 128, alignment = 128;

    // Block b asks for `bytes` from `start + b * bytes`. Both are aligned.
    struct Operand {
        const char* start = nullptr;
        u32 bytes = 0;
    } operands[2];
};

}  // namespace anyblas
