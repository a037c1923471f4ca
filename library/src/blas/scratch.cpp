#include "blas/scratch.hpp"

#include <algorithm>
#include <bit>

namespace anyblas {
namespace {

// A pool grows through these sizes, which add up to less than 256 MiB.
constexpr i64 block_sizes[] = {i64{2} << 20, i64{10} << 20, i64{40} << 20, managed_scratch_bytes};

struct Release {
    Device* device = nullptr;
    void operator()(void* memory) const { device->release(memory); }
};
using OwnedMemory = std::unique_ptr<void, Release>;

OwnedMemory try_to_allocate(Device& device, i64 bytes) {
    try {
        return {device.allocate(bytes), {&device}};
    } catch (const Error& error) {
        if (error.failure() != Failure::out_of_memory) throw;
        return nullptr;
    }
}

// Stands in for memory while measuring. Never dereferenced, but aligned like the real thing.
char* const unreal_memory = reinterpret_cast<char*>(Scratch::alignment);

}  // namespace

Scratch::Lease::~Lease() {
    if (owner_ == nullptr) return;
    owner_->leased_ -= bytes_;
    if (block_ == nullptr) return;
    // Routines give leases back in reverse order. Borrowers may not: their gaps close when the block empties.
    if (data_ + bytes_ == block_->memory + block_->used) block_->used -= bytes_;
    if (--block_->leases == 0) block_->used = 0;
}

void Scratch::Lease::swap(Lease& other) noexcept {
    std::swap(owner_, other.owner_);
    std::swap(block_, other.block_);
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
}

Scratch::~Scratch() {
    for (auto& [key, pool] : pools_) empty(pool);
}

void Scratch::empty(Pool& pool) noexcept {
    ++changes_;
    for (const Block& block : pool.blocks) device_.release(block.memory);
    pool.blocks.clear();
    if (pool.counters != nullptr) device_.release(std::exchange(pool.counters, nullptr));
}

void Scratch::manage() {
    ++changes_;
    mode_ = Mode::managed;
    limit_ = managed_scratch_bytes;
}

void Scratch::fix_size(i64 bytes) {
    ++changes_;
    mode_ = Mode::fixed_size;
    limit_ = bytes;
}

void Scratch::use_callers_buffer(void* memory, i64 bytes) {
    ++changes_;
    mode_ = Mode::callers_buffer;
    limit_ = bytes;
    const i64 skipped = std::min<i64>(-reinterpret_cast<u64>(memory) % alignment, bytes);
    callers_ = {.memory = static_cast<char*>(memory) + skipped, .size = bytes - skipped};
}

i64 Scratch::available() const {
    const i64 left = measuring_                      ? managed_scratch_bytes - leased_
                     : mode_ == Mode::callers_buffer ? callers_.size - callers_.used
                                                     : limit_ - leased_;
    return std::max<i64>(left, 0) / alignment * alignment;
}

Scratch::Lease Scratch::lease(i64 bytes, Stream stream) { return bytes <= available() ? lend(bytes, stream) : Lease(); }

Scratch::Lease Scratch::lend(i64 bytes, Stream stream) {
    if (measuring_ || bytes == 0) return take(nullptr, round_up(bytes, alignment));
    const i64 room = mode_ == Mode::callers_buffer ? callers_.size - callers_.used : limit_ - leased_;
    if (mode_ != Mode::managed && bytes > room) return {};
    Block* block = mode_ == Mode::callers_buffer ? &callers_ : block_with_room(round_up(bytes, alignment), stream);
    return block != nullptr ? take(block, round_up(bytes, alignment)) : Lease();
}

Scratch::Lease Scratch::take(Block* block, i64 bytes) {
    Lease lease;
    lease.owner_ = this;
    lease.block_ = block;
    lease.bytes_ = bytes;
    lease.data_ = block != nullptr ? block->memory + block->used : unreal_memory;
    if (block != nullptr) {
        block->used += bytes;
        ++block->leases;
    }
    leased_ += bytes;
    peak_ = std::max(peak_, leased_);
    return lease;
}

Scratch::Block* Scratch::block_with_room(i64 bytes, Stream stream) {
    Pool& pool = pool_of(stream);
    for (Block& block : pool.blocks) {
        if (block.size - block.used >= bytes) return &block;
    }
    ++changes_;
    // Sized for the leases that are held too, so that next time one block serves them all.
    const auto* fitting = std::lower_bound(std::begin(block_sizes), std::end(block_sizes), leased_ + bytes);
    i64 size = fitting != std::end(block_sizes) ? *fitting : bytes;
    // A program may hold thousands of graphs, so theirs are cut closer.
    if (pool.is_captured) size = std::min<i64>(size, std::bit_ceil<u64>(leased_ + bytes));
    if (mode_ == Mode::fixed_size) size = std::max(bytes, std::min(size, limit_));
    OwnedMemory memory = try_to_allocate(device_, size);
    if (!memory && size > bytes) memory = try_to_allocate(device_, size = bytes);
    if (!memory) return nullptr;
    Block& block = pool.blocks.emplace_back();
    block = {static_cast<char*>(memory.release()), size};
    return &block;
}

Scratch::Pool& Scratch::pool_of(Stream stream) {
    const u64 capture = device_.capture_id(stream);
    const std::thread::id thread = is_per_thread(stream) ? std::this_thread::get_id() : std::thread::id();
    Pool& pool = pools_[{stream, capture, thread}];
    pool.is_captured = capture != 0;
    // A destroyed stream may still be at work when a new one gets its handle. Releasing the memory waits for that.
    const u64 stream_id = pool.is_captured ? 0 : device_.stream_id(stream);
    const auto is_borrowed = [](const Block& block) { return block.leases > 0; };
    if (pool.stream_id != stream_id && std::ranges::none_of(pool.blocks, is_borrowed)) {
        empty(pool);
        pool.stream_id = stream_id;
    }
    return pool;
}

u32* Scratch::counters(Stream stream) {
    if (measuring_) return reinterpret_cast<u32*>(unreal_memory);
    Pool& pool = pool_of(stream);
    if (pool.counters != nullptr) return pool.counters;
    ++changes_;
    constexpr i64 bytes = counter_count * sizeof(u32);
    OwnedMemory memory = try_to_allocate(device_, bytes);
    if (memory) device_.fill_zero(memory.get(), bytes, stream);
    return pool.counters = static_cast<u32*>(memory.release());
}

Scratch::State Scratch::state(Stream stream) {
    const Pool& pool = pool_of(stream);
    return {&pool, changes_};
}

void Scratch::start_measuring() {
    measuring_ = true;
    peak_ = leased_;
}

i64 Scratch::stop_measuring() {
    measuring_ = false;
    return peak_ - leased_;
}

}  // namespace anyblas
