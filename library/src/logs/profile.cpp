#include "logs/profile.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <cstdint>
#include <map>
#include <mutex>

namespace anyblas {
namespace {

using Counts = std::map<std::pair<LogFile, std::string>, std::uint64_t>;

// A program whose sizes never repeat must not grow the table for ever. Readers add up repeated entries.
constexpr size_t most_entries = 65536;

// None of these has a destructor, since a program's own may call the library.
constinit std::mutex mutex;
Counts* counts = nullptr;
bool has_exited = false;

void write_counts() {
    for (const auto& [entry, count] : *counts) {
        entry.first.write_line(fmt::format("- {{ {}, call_count: {} }}", entry.second, count));
    }
    counts->clear();
}

// A child starts with no counts: its parent will write those.
[[gnu::constructor]] void prepare_for_fork() {
    pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); },
                   [] {
                       if (counts) counts->clear();
                       mutex.unlock();
                   });
}

// This runs after the program's exit handlers and static destructors. Still later calls are written one by one.
[[gnu::destructor]] void write_at_exit() {
    const std::scoped_lock lock(mutex);
    has_exited = true;
    if (counts) write_counts();
}

}  // namespace

void count_call(LogFile file, std::string keys) {
    const std::scoped_lock lock(mutex);
    if (!counts) counts = new Counts;
    ++(*counts)[{file, std::move(keys)}];
    if (has_exited || counts->size() >= most_entries) write_counts();
}

}  // namespace anyblas
