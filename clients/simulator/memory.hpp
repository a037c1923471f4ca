// Simulated device memory, whose bounds kernels check on every access.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "simulator/module.hpp"

namespace anyblas::simulator {

// NaN in every floating-point type.
inline constexpr int poison_byte = 0xff;

// Address space that costs nothing until it is touched, and lasts as long as the process.
char* reserve_memory(size_t bytes);

// Whether the program runs under AddressSanitizer. If it does not, the other two do nothing.
bool has_address_sanitizer();
void forbid_access(const void* address, size_t bytes);
void allow_access(const void* address, size_t bytes);

class DeviceMemory {
public:
    // Shared by all simulated devices.
    static DeviceMemory& instance();

    void* allocate(size_t bytes);
    void release(void* memory);

    const MemoryMap& map() const { return map_; }
    // Where an address lies with respect to the nearest allocation, in words.
    std::string locate(const void* address);

private:
    DeviceMemory();
    u16* first_page(u64 address) const { return map_.allocated + (address - map_.start) / MemoryMap::page; }

    std::mutex mutex_;
    MemoryMap map_;
    u64 used_ = 0;
    std::map<u64, size_t> sizes_;                 // of the live allocations, by address
    std::map<u64, std::vector<u64>> free_slots_;  // by size
};

}  // namespace anyblas::simulator
