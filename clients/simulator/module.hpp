// What the simulator and a compiled kernel know of each other. Freestanding, so that kernels compile quickly.
#pragma once

#include "args/element.hpp"

namespace anyblas::simulator {

// A place in a kernel's source.
struct Site {
    const char* file;
    int line;
};

// Runs once for a wave, on what each of its `count` lanes has deposited.
using WaveFunction = void (*)(void* const* lanes, int count);

// Device memory is one range of addresses, with a table that says how many bytes of each page are allocated.
struct MemoryMap {
    static constexpr u64 size = u64{1} << 38;
    static constexpr u64 page = 4096;

    u64 start = 0;
    u16* allocated = nullptr;

    // Memory outside the range is the program's own, and its bounds are unknown.
    bool is_out_of_bounds(u64 address, u64 bytes) const {
        const u64 offset = address - start;
        return offset < size && offset % page + bytes > allocated[offset / page];
    }
};

// The running thread, and the calls by which it gives way to others.
struct Processor {
    int thread = 0;
    u32 block = 0, blocks = 0;
    MemoryMap memory;

    void (*barrier)(Site site) = nullptr;
    void (*meet_wave)(WaveFunction function, void* operands) = nullptr;
    void (*counter_changed)() = nullptr;
    void (*pause)() = nullptr;
    // These two end the launch.
    void (*bad_access)(const void* address, int bytes, bool is_store) = nullptr;
    void (*fail)(const char* reason) = nullptr;
};

// What a module exports under the kernel's symbol.
struct Entry {
    void (*run)(const void* args, void* shared);
    Processor** processor;
    int threads;
    int shared_bytes;
};

}  // namespace anyblas::simulator
