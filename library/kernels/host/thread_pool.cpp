#include "host/thread_pool.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <exception>
#include <mutex>
#include <new>
#include <optional>
#include <thread>

namespace anyblas::host {
namespace {

// Where threads wait for a condition on sequentially consistent atomics: first spinning, then asleep.
class Gate {
public:
    template <class Condition>
    void wait_until(Condition holds) {
        if (spin_until(holds)) return;
        std::unique_lock lock(mutex_);
        ++sleepers_;
        opened_.wait(lock, holds);
        --sleepers_;
    }

    void wake(int threads) {
        if (sleepers_ == 0) return;
        const std::lock_guard lock(mutex_);
        if (threads >= sleepers_) return opened_.notify_all();
        for (int i = 0; i < threads; ++i) opened_.notify_one();
    }

private:
    // Waking a thread takes tens of microseconds, which a run of small calls should not pay each time.
    static constexpr std::chrono::microseconds spin_time{300};
    static constexpr int polls_per_yield = 64;

    template <class Condition>
    static bool spin_until(Condition holds) {
        if (holds()) return true;
        const auto deadline = std::chrono::steady_clock::now() + spin_time;
        do {
            for (int poll = 0; poll < polls_per_yield; ++poll) {
                if (holds()) return true;
#ifdef __x86_64__
                __builtin_ia32_pause();
#endif
            }
            std::this_thread::yield();
        } while (std::chrono::steady_clock::now() < deadline);
        return false;
    }

    std::mutex mutex_;
    std::condition_variable opened_;
    std::atomic<int> sleepers_ = 0;
};

// Serves one caller at a time, who takes shares too: a worker that is late, or could not be started, delays nothing.
class Pool {
public:
    // False if another caller has the pool.
    bool try_run(int shares, ShareFunction function, const void* body) {
        if (in_use_.exchange(true, std::memory_order_acquire)) return false;
        start_workers(shares - 1);
        function_ = function;
        body_ = body;
        shares_ = shares;
        std::fegetenv(&environment_);
        unfinished_.store(shares, std::memory_order_relaxed);
        unclaimed_ = shares - 1;
        work_.wake(shares - 1);

        // Always share 0, so that repeated calls find the same data in this core's cache.
        for (int share = 0; share >= 0; share = claim()) run(share);
        done_.wait_until([this] { return unfinished_ == 0; });

        std::exception_ptr failure;
        failure.swap(failure_);
        has_failed_.store(false, std::memory_order_relaxed);
        in_use_.store(false, std::memory_order_release);
        if (failure) std::rethrow_exception(failure);
        return true;
    }

private:
    // -1 if none is left. The job's members may be read only while a claimed share is unfinished.
    int claim() {
        for (int left = unclaimed_; left > 0;) {
            if (unclaimed_.compare_exchange_weak(left, left - 1)) return shares_ - left;
        }
        return -1;
    }

    void run(int share) noexcept {
        try {
            function_(body_, share);
        } catch (...) {
            if (!has_failed_.exchange(true)) failure_ = std::current_exception();
        }
        if (--unfinished_ == 0) done_.wake(1);
    }

    [[noreturn]] static void* work(void* address) {
        Pool& pool = *static_cast<Pool*>(address);
        for (;;) {
            pool.work_.wait_until([&pool] { return pool.unclaimed_ > 0; });
            const int share = pool.claim();
            if (share < 0) continue;
            std::fesetenv(&pool.environment_);  // rounding and flushing must not depend on who runs a share
            pool.run(share);
        }
    }

    void start_workers(int wanted) noexcept {
        if (workers_ >= wanted) return;
        // Workers inherit the mask, and the program's signals are not theirs to take.
        sigset_t blocked, before;
        sigfillset(&blocked);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
        pthread_sigmask(SIG_SETMASK, &blocked, &before);
        for (pthread_t thread; workers_ < wanted && pthread_create(&thread, nullptr, work, this) == 0; ++workers_) {
            pthread_setname_np(thread, "anyblas");
            pthread_detach(thread);
        }
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
    }

    static constexpr size_t cache_line = 64;

    alignas(cache_line) std::atomic<int> unclaimed_ = 0;
    int shares_ = 0;
    ShareFunction function_ = nullptr;
    const void* body_ = nullptr;
    std::fenv_t environment_{};

    alignas(cache_line) std::atomic<int> unfinished_ = 0;

    alignas(cache_line) std::atomic<bool> in_use_ = false;
    std::atomic<bool> has_failed_ = false;
    int workers_ = 0;
    std::exception_ptr failure_;

    alignas(cache_line) Gate work_, done_;
};

// Never destroyed, so that static destructors may still call the library; the workers end with the process.
Pool& pool() {
    alignas(Pool) static char storage[sizeof(Pool)];
    static Pool* const instance = [] {
        // A child has none of the workers, and may have inherited a held lock: it starts afresh.
        pthread_atfork(nullptr, nullptr, [] { new (storage) Pool; });
        return new (storage) Pool;
    }();
    return *instance;
}

// Freed through a pthread key, whose destructor runs after those of the program's thread-local objects.
struct Buffer {
    char* memory = nullptr;
    size_t bytes = 0;
    std::align_val_t alignment{};

    void release() {
        if (memory) ::operator delete(memory, alignment);
        *this = {};
    }
};

using Buffers = std::array<Buffer, 2>;  // by Purpose

std::optional<pthread_key_t> buffer_key() {
    static const std::optional<pthread_key_t> key = [] {
        pthread_key_t created;
        const int failed = pthread_key_create(&created, [](void* held) {
            for (Buffer& buffer : *static_cast<Buffers*>(held)) buffer.release();
        });
        return failed == 0 ? std::optional(created) : std::nullopt;
    }();
    return key;
}

// As the library loads, because a static that another thread was making at a fork is never finished in the child.
[[maybe_unused]] const bool made_early = (pool(), buffer_key().has_value());

}  // namespace

void run_on_pool(int shares, ShareFunction function, const void* body) {
    if (shares < 1 || pool().try_run(shares, function, body)) return;
    for (int share = 0; share < shares; ++share) function(body, share);
}

char* thread_buffer(size_t bytes, Purpose purpose) {
    thread_local Buffers buffers;
    Buffer& buffer = buffers[static_cast<int>(purpose)];
    if (bytes <= buffer.bytes) return buffer.memory;

    // In a huge page a packed block spreads evenly over the sets of a physically indexed cache.
    constexpr size_t small_unit = size_t{128} << 10, huge_page = size_t{2} << 20;
    const size_t unit = bytes <= small_unit ? small_unit : huge_page, size = round_up(bytes, unit);
    const std::optional<pthread_key_t> key = buffer_key();
    if (!key || pthread_setspecific(*key, &buffers) != 0) throw std::bad_alloc();
    buffer.release();
    const std::align_val_t alignment{unit};
    buffer = {static_cast<char*>(::operator new(size, alignment)), size, alignment};
    if (unit == huge_page) {
        madvise(buffer.memory, size, MADV_HUGEPAGE);
    } else {
        std::memset(buffer.memory, 0, size);  // a prefetch from a page that was never touched is slow
    }
    return buffer.memory;
}

}  // namespace anyblas::host
