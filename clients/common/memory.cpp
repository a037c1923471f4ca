#include "common/memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace anyblas::clients {
namespace {

std::shared_ptr<char> allocate_fenced(i64 bytes) {
    const i64 page = sysconf(_SC_PAGESIZE), usable = round_up(bytes, page);
    void* mapping =
        mmap(nullptr, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) throw std::runtime_error("out of host memory");
    char* fence = static_cast<char*>(mapping) + usable;
    mprotect(fence, page, PROT_NONE);
    return {fence - bytes, [=](char*) { munmap(mapping, usable + page); }};
}

}  // namespace

Memory::Memory(Session& session, i64 bytes, bool on_host, bool fenced) : session_(&session), on_host_(on_host) {
    if (fenced && (on_host || session.is_host())) {
        data_ = allocate_fenced(bytes);
    } else if (on_host) {
        data_ = {new char[bytes], std::default_delete<char[]>()};
    } else {
        Device& device = session.device();
        data_ = {static_cast<char*>(device.allocate(std::max<i64>(bytes, 1))),
                 [&device](char* memory) { device.release(memory); }};
    }
}

void Memory::copy(const Copy& copy) const {
    if (copy.row_bytes == 0 || copy.rows == 0) return;
    if (on_host_) {
        // No wait for the stream: a result on the host must be there when the call returns.
        for (size_t row = 0; row < copy.rows; ++row) {
            std::memcpy(static_cast<char*>(copy.to) + row * copy.to_pitch,
                        static_cast<const char*>(copy.from) + row * copy.from_pitch, copy.row_bytes);
        }
        return;
    }
    session_->device().copy(copy, session_->stream());
    session_->synchronize();
}

void Memory::read(i64 offset, void* to, i64 bytes) const {
    const auto size = static_cast<size_t>(bytes);
    copy({to, size, data() + offset, size, size});
}

void Memory::write_spaced(i64 offset, i64 pitch, const void* from, i64 bytes, i64 count) {
    const auto size = static_cast<size_t>(bytes);
    copy({data() + offset, static_cast<size_t>(pitch), from, size, size, static_cast<size_t>(count)});
}

void Memory::replicate(i64 period, i64 bytes) {
    for (i64 filled = period; filled < bytes; filled *= 2) {
        const auto size = static_cast<size_t>(std::min(filled, bytes - filled));
        copy({data() + filled, size, data(), size, size});
    }
}

}  // namespace anyblas::clients
