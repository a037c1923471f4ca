// The part that all devices share whose memory is the process's own and whose calls are over when they return.
#pragma once

#include <chrono>
#include <cstring>
#include <new>
#include <string>

#include "runtime/device.hpp"
#include "runtime/error.hpp"

namespace anyblas {

// Leaves info, load, build and launch to the device.
class CpuMemoryDevice : public Device {
public:
    void* allocate(size_t bytes) override {
        void* memory = bytes <= largest_allocation ? ::operator new(bytes, alignment, std::nothrow) : nullptr;
        if (!memory) {
            throw Error(Failure::out_of_memory, "cannot allocate " + std::to_string(bytes) + " bytes of host memory");
        }
        return memory;
    }
    void release(void* memory) noexcept override { ::operator delete(memory, alignment); }
    bool is_device_memory(const void* /*address*/) override { return true; }

    void copy(const Copy& copy, Stream /*stream*/) override {
        if (copy.row_bytes == 0) return;
        for (size_t row = 0; row < copy.rows; ++row) {
            std::memmove(static_cast<char*>(copy.to) + row * copy.to_pitch,
                         static_cast<const char*>(copy.from) + row * copy.from_pitch, copy.row_bytes);
        }
    }
    void fill_zero(void* memory, size_t bytes, Stream /*stream*/) override {
        if (bytes > 0) std::memset(memory, 0, bytes);
    }
    void synchronize(Stream /*stream*/) override {}

    Event create_event() override { return new Clock::time_point(); }
    void destroy_event(Event event) noexcept override { delete &time_of(event); }
    void record(Event event, Stream /*stream*/) override { time_of(event) = Clock::now(); }
    double elapsed_microseconds(Event start, Event stop) override {
        return std::chrono::duration<double, std::micro>(time_of(stop) - time_of(start)).count();
    }

private:
    using Clock = std::chrono::steady_clock;

    static constexpr std::align_val_t alignment{256};
    // The standard library rounds a size up to the alignment without a test for overflow.
    static constexpr size_t largest_allocation = size_t{1} << 62;

    static Clock::time_point& time_of(Event event) { return *static_cast<Clock::time_point*>(event); }
};

}  // namespace anyblas
