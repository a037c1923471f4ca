// Reads a kernel's registers, LDS and scratch from an AMD code object.
#pragma once

#include <string_view>

#include "select/solution.hpp"

namespace anyblas {

Resources read_amd_resources(std::string_view code_object, std::string_view symbol);

}  // namespace anyblas
