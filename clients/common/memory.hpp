// Memory on the device or on the host, behind one interface.
#pragma once

#include "common/session.hpp"

namespace anyblas::clients {

class Memory {
public:
    Memory() = default;
    // On the host, a fenced block ends at a page that faults when it is touched.
    Memory(Session& session, i64 bytes, bool on_host = false, bool fenced = false);

    char* data() const { return data_.get(); }
    // All of these have finished when they return, and so has the work queued before them.
    void write(i64 offset, const void* from, i64 bytes) { write_spaced(offset, bytes, from, bytes, 1); }
    void read(i64 offset, void* to, i64 bytes) const;
    // `count` consecutive pieces of `bytes`, to places `pitch` apart.
    void write_spaced(i64 offset, i64 pitch, const void* from, i64 bytes, i64 count);
    // Repeats the first `period` bytes up to `bytes`, without a trip through the host.
    void replicate(i64 period, i64 bytes);

private:
    void copy(const Copy& copy) const;

    Session* session_ = nullptr;
    bool on_host_ = false;
    std::shared_ptr<char> data_;
};

}  // namespace anyblas::clients
