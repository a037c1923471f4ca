// Code objects for AMD GPUs: compiling them at run time, and telling whether the runtime can be given one.
#pragma once

#include <span>
#include <string>

#include "runtime/hip_api.hpp"

namespace anyblas::hip {

// The runtime takes an image without its length, so a short one crashes it, and ROCm 5.2 aborts on a bundle that
// lacks the device's ISA. Only a bare ELF file that holds all its parts is safe.
bool is_whole_code_object(std::span<const char> image);

// From the disk cache, else from hipRTC; throws Failure::code_refused. hipRTC 5.2 aborts on an ISA that is newer than
// itself, so `isa` must be one that the runtime reported.
std::string compile(const Api& api, const KernelSpec& spec, const std::string& isa);

}  // namespace anyblas::hip
