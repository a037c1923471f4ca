// Sends a level 3 call on host memory to the GPU when that is faster, the copies counted.
#pragma once

#include "netlib/entry.hpp"

namespace anyblas::netlib {

// `call` is legal and column-major. Returns false, with the output untouched, if the host is to compute it.
bool offload(const Entry& entry, Handle& host, const Call& call);

}  // namespace anyblas::netlib
