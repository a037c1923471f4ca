// What sets one simulated GPU apart from another.
#pragma once

namespace anyblas::simulator {

struct Target {
    int wave_size = 32;
    int shared_bytes = 65536;  // the most that one block may have
    bool packed_f16 = true;
    bool dot = false;  // dot2 of f16 and dot4 of i8
    int mfma = 0;      // the CDNA generation whose matrix instructions it has
    int wmma = 0;      // 11 or 12
};

// Throws Failure::bad_device for a name that is no GPU's.
Target find_target(const char* isa);

}  // namespace anyblas::simulator
