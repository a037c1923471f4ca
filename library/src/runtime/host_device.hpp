// The CPU as a device: native threaded kernels on ordinary pointers.
#pragma once

#include <string_view>

#include "host/kernel.hpp"
#include "runtime/device.hpp"

namespace anyblas {

// Uses the widest instructions that this CPU has.
Device& host_device();
// `isa_suffix` is "avx512", "avx2" or "generic". Throws Failure::bad_device if it is unknown or the CPU lacks it.
Device& host_device(std::string_view isa_suffix);
// Of a device that one of those returned.
host::Isa isa_of(const Device& host);

}  // namespace anyblas
