// Decides what a kernel fetches early; see args/head_start.hpp.
#pragma once

#include "args/gemm_tensor.hpp"
#include "args/level1.hpp"
#include "args/level2.hpp"

namespace anyblas {

// Each is empty for small or scattered operands, and where only the device knows their place or whether they are read.
HeadStart head_start(const Gemm& product);
HeadStart head_start(const MapArgs& map);
HeadStart head_start(const ReduceArgs& reduction);
HeadStart head_start(const Matvec& product);
HeadStart head_start(const RepackArgs& repack);

}  // namespace anyblas
