#include "simulator/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/error.hpp"

// Weak, so that one build of the simulator serves programs with and without the sanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(const volatile void*, size_t);
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(const volatile void*, size_t);
// NOLINTEND(bugprone-reserved-identifier)

namespace anyblas::simulator {
namespace {

constexpr u64 page = MemoryMap::page;
// Larger allocations are poisoned only this far, and their pages go back to the system on release.
constexpr size_t small_bytes = size_t{4} << 20;

// An allocation starts one page into its slot. At least as much unallocated space as it holds follows it.
u64 slot_size(size_t bytes) { return std::bit_ceil(2 * (bytes + page)); }

}  // namespace

char* reserve_memory(size_t bytes) {
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) {
        throw Error(Failure::out_of_memory, fmt::format("the simulator cannot reserve {} bytes of addresses", bytes));
    }
    return static_cast<char*>(memory);
}

bool has_address_sanitizer() { return __asan_poison_memory_region != nullptr; }
void forbid_access(const void* address, size_t bytes) {
    if (has_address_sanitizer()) __asan_poison_memory_region(address, bytes);
}
void allow_access(const void* address, size_t bytes) {
    if (has_address_sanitizer()) __asan_unpoison_memory_region(address, bytes);
}

DeviceMemory& DeviceMemory::instance() {
    static auto* memory = new DeviceMemory;  // static destructors may still release memory
    return *memory;
}

DeviceMemory::DeviceMemory() {
    map_.start = reinterpret_cast<u64>(reserve_memory(MemoryMap::size));
    map_.allocated = reinterpret_cast<u16*>(reserve_memory(MemoryMap::size / page * sizeof(u16)));
}

void* DeviceMemory::allocate(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const u64 slot = slot_size(std::min<u64>(bytes, MemoryMap::size));
    std::vector<u64>& slots = free_slots_[slot];
    if (slots.empty()) {
        if (slot > MemoryMap::size - used_) {
            throw Error(Failure::out_of_memory, fmt::format("the simulator cannot allocate {} bytes", bytes));
        }
        slots.push_back(map_.start + used_);
        used_ += slot;
    }
    const u64 address = slots.back() + page;
    slots.pop_back();
    sizes_[address] = bytes;
    *std::fill_n(first_page(address), bytes / page, page) = bytes % page;

    char* memory = reinterpret_cast<char*>(address);
    forbid_access(memory - page, page);
    forbid_access(memory + bytes, page);
    std::memset(memory, poison_byte, std::min(bytes, small_bytes));
    return memory;
}

void DeviceMemory::release(void* memory) {
    const std::lock_guard lock(mutex_);
    const auto found = sizes_.find(reinterpret_cast<u64>(memory));
    if (found == sizes_.end()) return;
    const auto [address, bytes] = *found;
    sizes_.erase(found);
    std::fill_n(first_page(address), bytes / page + 1, 0);
    allow_access(static_cast<char*>(memory) + bytes, page);
    if (bytes > small_bytes) madvise(memory, bytes, MADV_DONTNEED);
    free_slots_[slot_size(bytes)].push_back(address - page);
}

std::string DeviceMemory::locate(const void* address) {
    const std::lock_guard lock(mutex_);
    const u64 at = reinterpret_cast<u64>(address);
    const auto next = sizes_.upper_bound(at + page);
    if (next != sizes_.begin()) {
        const auto [start, bytes] = *std::prev(next);
        const i64 offset = static_cast<i64>(at - start);
        if (offset < static_cast<i64>(slot_size(bytes) - page)) {
            return fmt::format("offset {} of an allocation of {} bytes", offset, bytes);
        }
    }
    return fmt::format("{}, which is in no allocation", address);
}

}  // namespace anyblas::simulator
