// The classic interface has no handle, so each thread gets one of its own.
#pragma once

#include <memory>

#include "api/handle.hpp"

namespace anyblas::netlib {

// A handle whose calls fail only if they cannot be computed.
std::unique_ptr<Handle> make_handle(Device& device);

// The calling thread's, until it ends. Throws if it cannot be made.
Handle& host_handle();

}  // namespace anyblas::netlib
