// The threads of the host kernels, and the memory that each keeps between calls.
#pragma once

#include <cstddef>

#include "args/element.hpp"

namespace anyblas::host {

using ShareFunction = void (*)(const void* body, int share);
void run_on_pool(int shares, ShareFunction function, const void* body);

// Calls body(share) for each share from 0, on at most that many threads, and returns when all have. An exception
// reaches the caller. Shares may run one after another on one thread, so none may wait for another.
template <class Body>
void run_shares(int shares, const Body& body) {
    if (shares == 1) return body(0);
    run_on_pool(shares, [](const void* erased, int share) { (*static_cast<const Body*>(erased))(share); }, &body);
}

struct Range {
    i64 first = 0, end = 0;

    i64 size() const { return end - first; }
};

// One of `shares` nearly equal parts of `count` items, cut at multiples of `grain`. It may be empty.
inline Range share_of(i64 count, i64 share, i64 shares, i64 grain = 1) {
    if (shares == 1) return {0, count};
    const i64 grains = ceil_div(count, grain), each = grains / shares, longer = grains % shares;
    const auto start = [&](i64 index) { return min(count, (index * each + min(index, longer)) * grain); };
    return {start(share), start(share + 1)};
}

// The calling thread's buffer, aligned to a page. A later call may move it. Throws std::bad_alloc.
char* thread_buffer(size_t bytes);

}  // namespace anyblas::host
