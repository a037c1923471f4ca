// AMD GPUs, through the HIP runtime of ROCm 5.2 to 7.x.
#pragma once

#include "runtime/device.hpp"

namespace anyblas {

GpuRuntime& hip_runtime();

}  // namespace anyblas
