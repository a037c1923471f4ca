// Each GPU thread is a fiber that runs until it must wait. A wave goes as far as it can before another starts, which
// is the order most likely to trip over a missing barrier. Blocks take turns where they touch a counter or pause.
#include "simulator/scheduler.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/context/detail/fcontext.hpp>
#include <cstring>
#include <mutex>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

#include "simulator/memory.hpp"

namespace anyblas::simulator {
namespace {

namespace fibers = boost::context::detail;

// Few, so that a kernel that needs its whole grid resident deadlocks at small sizes already.
constexpr size_t resident_limit = 4;
constexpr size_t stack_bytes = size_t{256} << 10;
constexpr size_t shared_capacity = size_t{256} << 10;
constexpr size_t shared_guard = 1024;

struct Thread {
    fibers::fcontext_t context = nullptr;  // null until it has had to wait
    char* stack = nullptr;                 // the top
};

struct Wave {
    WaveFunction function = nullptr;
    int arrived = 0;
};

struct Block {
    u32 index = 0;
    char* shared = reserve_memory(shared_capacity) + shared_guard;
    int unfinished = 0;
    int at_barrier = 0;
    Site barrier{};
    std::vector<int> ready;  // the last runs next
    Thread threads[max_threads];
    void* operands[max_threads]{};
    Wave waves[max_threads / 32];
};

class Scheduler {
public:
    static Scheduler& instance() {
        static auto* scheduler = new Scheduler;
        return *scheduler;
    }

    std::string run(const Grid& grid) {
        const std::lock_guard lock(mutex_);
        grid_ = grid;
        threads_ = grid.kernel->threads;
        random_.seed(grid.seed * 0x9e3779b97f4a7c15 >> 32);  // neighbouring seeds would start alike
        processor_.blocks = grid.blocks;
        *grid.kernel->processor = &processor_;
        unstarted_.resize(grid.blocks);
        std::iota(unstarted_.begin(), unstarted_.end(), 0);
        std::shuffle(unstarted_.begin(), unstarted_.end(), random_);
        wave_order_.resize(ceil_div(threads_, grid.wave_size));
        std::iota(wave_order_.begin(), wave_order_.end(), 0);
        // Fibers cannot throw, so they must never find the stacks used up.
        while (stacks_.size() <= threads_ * std::min<size_t>(resident_limit, grid.blocks)) add_stack();
        free_stacks_ = stacks_;
        idle_pauses_ = 0;

        start_block();
        switch_from(&caller_);
        if (!fault_.empty()) abandon_launch();
        return std::exchange(fault_, {});
    }

private:
    Scheduler() {
        processor_.memory = DeviceMemory::instance().map();
        processor_.barrier = [](Site site) { instance().barrier(site); };
        processor_.meet_wave = [](WaveFunction function, void* operands) { instance().meet_wave(function, operands); };
        processor_.counter_changed = [] { instance().counter_changed(); };
        processor_.pause = [] { instance().pause(); };
        processor_.bad_access = [](const void* at, int bytes, bool store) { instance().bad_access(at, bytes, store); };
        processor_.fail = [](const char* reason) { instance().fail(reason); };
        for (Block& block : blocks_) vacant_.push_back(&block);
    }

    void add_stack() {
        char* bottom = reserve_memory(stack_bytes);
        mprotect(bottom, MemoryMap::page, PROT_NONE);
        // Staggered, or the frames of all threads would compete for the same cache sets.
        stacks_.push_back(bottom + stack_bytes - stacks_.size() * 17 % 1024 * 64);
    }

    void abandon_launch() {
        while (!resident_.empty()) vacate(resident_.back());
        for (char* top : stacks_) allow_access(top - stack_bytes / 2, stack_bytes / 2);
    }

    // Blocks.

    void start_block() {
        block_ = vacant_.back();
        vacant_.pop_back();
        resident_.push_back(block_);
        block_->index = unstarted_.back();
        unstarted_.pop_back();
        block_->unfinished = threads_;
        block_->at_barrier = 0;
        block_->ready.clear();
        std::fill_n(block_->threads, threads_, Thread{});
        std::fill_n(block_->waves, wave_order_.size(), Wave{});
        std::memset(block_->shared - shared_guard, poison_byte, grid_.kernel->shared_bytes + 2 * shared_guard);
        for (char* guard : guards(*block_)) forbid_access(guard, shared_guard);
        release_all_waves();
    }

    std::array<char*, 2> guards(const Block& block) const {
        return {block.shared - shared_guard, block.shared + grid_.kernel->shared_bytes};
    }

    void vacate(Block* block) {
        for (char* guard : guards(*block)) allow_access(guard, shared_guard);
        std::erase(resident_, block);
        vacant_.push_back(block);
    }

    void finish_block() {
        vacate(block_);
        for (const char* guard : guards(*block_)) {
            if (guard[0] != static_cast<char>(poison_byte) || std::memcmp(guard, guard + 1, shared_guard - 1) != 0) {
                end_launch(fmt::format("block {} wrote outside its shared memory", block_->index));
            }
        }
        idle_pauses_ = 0;
        if (resident_.empty() && unstarted_.empty()) end_launch({});
        choose_block();
    }

    void choose_block() {
        const bool has_room = !vacant_.empty() && !unstarted_.empty();
        const size_t choice = random_() % (resident_.size() + has_room);
        if (choice == resident_.size()) {
            start_block();
        } else {
            block_ = resident_[choice];
        }
    }

    // Threads.

    int lanes_from(int first) const { return std::min(grid_.wave_size, threads_ - first); }

    void release_wave(int first, int except = -1) {
        const int count = lanes_from(first);
        const bool ascending = (random_() & 256) != 0;
        for (int lane = 0; lane < count; ++lane) {
            const int thread = first + (ascending ? lane : count - 1 - lane);
            if (thread != except) block_->ready.push_back(thread);
        }
    }

    void release_all_waves() {
        std::shuffle(wave_order_.begin(), wave_order_.end(), random_);
        for (const int wave : wave_order_) release_wave(wave * grid_.wave_size);
    }

    Thread& running() { return block_->threads[processor_.thread]; }

    Thread& take_ready_thread() {
        if (block_->ready.empty()) report_divergence();
        processor_.block = block_->index;
        processor_.thread = block_->ready.back();
        block_->ready.pop_back();
        return running();
    }

    // The fiber that is left says where its context is to be kept: null if it has ended.
    static void keep_context(fibers::transfer_t from) {
        if (from.data != nullptr) *static_cast<fibers::fcontext_t*>(from.data) = from.fctx;
    }

    void switch_from(fibers::fcontext_t* keep) {
        Thread& next = take_ready_thread();
        if (&next.context == keep) return;
        if (next.stack == nullptr) {
            next.stack = free_stacks_.back();
            free_stacks_.pop_back();
            next.context = fibers::make_fcontext(next.stack, 0, [](fibers::transfer_t from) {
                keep_context(from);
                instance().run_threads();
            });
        }
        keep_context(fibers::jump_fcontext(next.context, keep));
    }

    // A fiber whose thread has ended goes on with an unstarted one, so a kernel that never waits never switches.
    void run_threads() {
        char* stack = running().stack;
        while (true) {
            grid_.kernel->run(grid_.args, block_->shared);
            if (--block_->unfinished == 0) finish_block();
            Thread& next = take_ready_thread();
            if (next.stack != nullptr) {
                free_stacks_.push_back(stack);
                fibers::jump_fcontext(next.context, nullptr);
            }
            next.stack = stack;
        }
    }

    void end_launch(std::string fault) {
        fault_ = std::move(fault);
        fibers::jump_fcontext(caller_, nullptr);
    }

    // What kernels call.

    void barrier(Site site) {
        if (block_->at_barrier > 0 && site.line != block_->barrier.line) {
            fail(fmt::format("divergent barrier: at {} while others wait at {}", name(site), name(block_->barrier)));
        }
        block_->barrier = site;
        if (++block_->at_barrier == threads_) {
            block_->at_barrier = 0;
            release_all_waves();
        }
        switch_from(&running().context);
    }

    void meet_wave(WaveFunction function, void* operands) {
        const int thread = processor_.thread, first = thread & -grid_.wave_size;
        Wave& wave = block_->waves[thread >> std::countr_zero<u32>(grid_.wave_size)];
        if (wave.arrived > 0 && wave.function != function) fail("the lanes of a wave are at different instructions");
        wave.function = function;
        block_->operands[thread] = operands;
        if (++wave.arrived < lanes_from(first)) return switch_from(&running().context);
        function(block_->operands + first, std::exchange(wave.arrived, 0));
        release_wave(first, thread);
    }

    void counter_changed() {
        idle_pauses_ = 0;
        block_->ready.push_back(processor_.thread);
        give_way();
    }

    void pause() {
        // By then every resident thread has had many turns, and found nothing new.
        if (++idle_pauses_ > 64 * resident_limit * threads_) {
            fail(fmt::format("deadlock: all {} resident blocks wait, and {} have not started", resident_.size(),
                             unstarted_.size()));
        }
        block_->ready.insert(block_->ready.begin(), processor_.thread);
        give_way();
    }

    void give_way() {
        fibers::fcontext_t* keep = &running().context;
        choose_block();
        switch_from(keep);
    }

    // Faults.

    static std::string name(Site site) { return fmt::format("{}:{}", basename(site.file), site.line); }

    void fail(std::string_view reason) {
        fault_ = fmt::format("thread {} of block {}: {}", processor_.thread, processor_.block, reason);
        fibers::jump_fcontext(caller_, nullptr);
    }

    void bad_access(const void* address, int bytes, bool is_store) {
        fail(fmt::format("{} {} of {} bytes at {}",
                         reinterpret_cast<u64>(address) % bytes != 0 ? "misaligned" : "out-of-bounds",
                         is_store ? "write" : "read", bytes, DeviceMemory::instance().locate(address)));
    }

    void report_divergence() {
        const int at_barrier = block_->at_barrier, in_wave = block_->unfinished - at_barrier;
        end_launch(fmt::format("block {}: divergent {}: {} threads wait at {}, {} for their wave, and {} have returned",
                               block_->index, in_wave > 0 ? "wave" : "barrier", at_barrier,
                               at_barrier > 0 ? name(block_->barrier) : "a barrier", in_wave,
                               threads_ - block_->unfinished));
    }

    std::mutex mutex_;
    Processor processor_;
    Grid grid_;
    int threads_ = 0;
    std::minstd_rand random_;
    Block blocks_[resident_limit];
    Block* block_ = nullptr;  // the running one
    std::vector<Block*> resident_, vacant_;
    std::vector<u32> unstarted_;
    std::vector<int> wave_order_;
    std::vector<char*> stacks_, free_stacks_;
    size_t idle_pauses_ = 0;
    fibers::fcontext_t caller_ = nullptr;
    std::string fault_;
};

}  // namespace

std::string run_grid(const Grid& grid) { return Scheduler::instance().run(grid); }

}  // namespace anyblas::simulator
