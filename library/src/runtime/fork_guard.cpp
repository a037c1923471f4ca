#include "runtime/fork_guard.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace anyblas {
namespace {

using namespace std::chrono_literals;

std::atomic<int> guarded_threads = 0, waiting_forks = 0;
thread_local int depth = 0;

// A GPU's driver may fork from inside a guard.
int own_share() { return depth > 0 ? 1 : 0; }

void nap() { std::this_thread::sleep_for(50us); }

void before_fork() {
    ++waiting_forks;
    // A guarded thread may need a lock that this one holds, such as the loader's. A fork must not hang on that.
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    while (guarded_threads > own_share() && std::chrono::steady_clock::now() < deadline) nap();
}

void in_parent() { --waiting_forks; }

void in_child() {
    waiting_forks = 0;
    guarded_threads = own_share();
}

[[maybe_unused]] const int registered = pthread_atfork(before_fork, in_parent, in_child);

}  // namespace

ForkGuard::ForkGuard() {
    if (depth++ > 0) return;
    for (++guarded_threads; waiting_forks > 0; ++guarded_threads) {
        --guarded_threads;
        while (waiting_forks > 0) nap();
    }
}

ForkGuard::~ForkGuard() {
    if (--depth == 0) --guarded_threads;
}

}  // namespace anyblas
