// Runs a level 3 call whose operands are in host memory on a GPU.
#pragma once

#include <memory>
#include <vector>

#include "netlib/arguments.hpp"

namespace anyblas::netlib {

// A matrix of a call, and its place in the GPU's buffer.
struct Operand {
    Array Call::* array;
    Array host;
    Extent extent;
    int fill;  // rocblas_fill_full, or the one triangle that the routine uses
    bool is_read, is_written;
    i64 device_ld = 0, device_offset = 0;  // in elements; in bytes

    i64 element_bytes() const { return size_of(element_type(host.type)); }
};

struct Transfers {
    Transfers(const Entry& entry, const Call& call);

    bool are_all_given() const;
    double bytes_moved() const;

    std::vector<Operand> operands;
    i64 device_bytes = 0;
};

// Serves one thread at a time.
class Gpu {
public:
    explicit Gpu(Device& device);

    Handle& handle() { return *handle_; }

    // False, with the output untouched, if the GPU lacks the memory or fails. Throws if it fails in the last copy.
    bool run(const Entry& entry, const Call& call, const Transfers& transfers);

private:
    bool reserve(i64 bytes);
    bool compute(const Entry& entry, Call call, const Transfers& transfers);
    void upload(const Operand& operand);
    void download(const Operand& operand);
    void release();

    Device& device_;
    std::unique_ptr<Handle> handle_;
    char* buffer_ = nullptr;
    i64 buffer_bytes_ = 0;
    bool has_failed_ = false;
};

}  // namespace anyblas::netlib
