// Another BLAS, opened at run time, to be timed beside ours on the same operands.
#pragma once

#include "common/timing.hpp"

namespace anyblas::clients {

class Peer {
public:
    virtual ~Peer() = default;

    virtual std::string name() const = 0;
    // Empty if the peer has no such function. Valid until the next one is made.
    virtual Caller caller(Operands& operands) = 0;
};

// cuBLAS on a cuda device, rocBLAS on a hip one; elsewhere a library with the Fortran interface, OpenBLAS or BLIS
// unless `path` is given.
std::unique_ptr<Peer> open_peer(Session& session, const std::string& path);

}  // namespace anyblas::clients
