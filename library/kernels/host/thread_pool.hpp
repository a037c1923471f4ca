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

// Shares out the columns of a whole batch, those of a single matrix at multiples of `grain`: body(entry, columns).
template <class Body>
void for_columns(i64 cols, i64 batch, int threads, i64 grain, const Body& body) {
    run_shares(threads, [&](int share) {
        const Range mine = share_of(cols * batch, share, threads, batch == 1 ? grain : 1);
        for (i64 entry = mine.first / cols; entry * cols < mine.end && mine.size() > 0; ++entry) {
            body(entry, Range{max<i64>(mine.first - entry * cols, 0), min(mine.end - entry * cols, cols)});
        }
    });
}

// A kernel that makes operands for GEMM's loops needs them to outlast those loops' own use of a buffer.
enum class Purpose { working, operands };

// The calling thread's buffer, aligned to a page. A later call for the same purpose may move it. Throws std::bad_alloc.
char* thread_buffer(size_t bytes, Purpose purpose = Purpose::working);

}  // namespace anyblas::host
