// A child of fork has only the thread that called it, so a lock that another thread held would stay held for ever.
#pragma once

namespace anyblas {

// Makes fork wait until the scope has ended. Hold one, from before the lock, around each process-wide lock and each
// first use of a static that the host device needs. Guards nest, and do not exclude each other.
class ForkGuard {
public:
    ForkGuard();
    ForkGuard(const ForkGuard&) = delete;
    ForkGuard& operator=(const ForkGuard&) = delete;
    ~ForkGuard();
};

}  // namespace anyblas
