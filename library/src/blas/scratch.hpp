// A handle's device memory for intermediate results.
#pragma once

#include <deque>
#include <map>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/device.hpp"
#include "select/solution.hpp"

namespace anyblas {

// Managed memory belongs to a (handle, stream) pair, and each graph capture has its own, so a handle moves between
// streams without a wait. It is kept until the handle is destroyed, because queued work and graphs hold the addresses.
class Scratch {
    struct Block {
        char* memory = nullptr;
        i64 size = 0, used = 0;
        int leases = 0;
    };

public:
    enum class Mode { managed, fixed_size, callers_buffer };

    // Memory that is the holder's until the lease ends. Work queued on the stream may go on using it after that.
    class Lease {
    public:
        Lease() = default;
        Lease(Lease&& other) noexcept { swap(other); }
        Lease& operator=(Lease&& other) noexcept {
            swap(other);
            return *this;
        }
        ~Lease();

        // False when the memory could not be had: take the path that needs none.
        explicit operator bool() const { return owner_ != nullptr; }
        void* data() const { return data_; }

    private:
        friend Scratch;
        void swap(Lease& other) noexcept;

        Scratch* owner_ = nullptr;
        Block* block_ = nullptr;
        char* data_ = nullptr;
        i64 bytes_ = 0;
    };

    static constexpr i64 alignment = 256;

    explicit Scratch(Device& device) : device_(device) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    void manage();
    void fix_size(i64 bytes);
    void use_callers_buffer(void* memory, i64 bytes);
    Mode mode() const { return mode_; }
    // The most that may be leased at one time.
    i64 limit() const { return limit_; }
    bool is_leased() const { return leased_ > 0; }

    // What a routine may still ask for. It depends on the limit and the leases held, never on what is allocated.
    i64 available() const;
    Lease lease(i64 bytes, Stream stream);
    // For other libraries, which have no path without it: managed memory grows past the limit for them.
    Lease lend(i64 bytes, Stream stream);

    // counter_count words that are zero before and after every launch; null if they could not be allocated.
    u32* counters(Stream stream);

    // In equal states, with nothing leased, the same requests get the same memory and the same counters.
    struct State {
        const void* pool = nullptr;
        u64 changes = 0;
        bool operator==(const State&) const = default;
    };
    State state(Stream stream);

    // While measuring, leases hold no memory and are not bound by a fixed size.
    void start_measuring();
    // The most that was leased at one time.
    i64 stop_measuring();

private:
    struct Pool {
        u64 stream_id = 0;
        bool is_captured = false;
        std::deque<Block> blocks;
        u32* counters = nullptr;
    };

    Pool& pool_of(Stream stream);
    void empty(Pool& pool) noexcept;
    Block* block_with_room(i64 bytes, Stream stream);
    Lease take(Block* block, i64 bytes);

    Device& device_;
    Mode mode_ = Mode::managed;
    i64 limit_ = managed_scratch_bytes;
    i64 leased_ = 0;
    i64 peak_ = 0;
    u64 changes_ = 0;  // of the mode or the limit, and attempts to allocate or release
    bool measuring_ = false;
    Block callers_;
    std::map<std::tuple<Stream, u64, std::thread::id>, Pool> pools_;  // by stream, capture and thread
};

}  // namespace anyblas
