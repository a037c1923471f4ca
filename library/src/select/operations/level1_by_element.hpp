// Level 1's kernels that load single elements, which suits short vectors above all.
#pragma once

#include "select/solution.hpp"

namespace anyblas {

KernelTemplate flat_map_kernel();
KernelTemplate short_reduction_kernel(std::string_view name, std::string_view template_name, std::string_view types);

}  // namespace anyblas
