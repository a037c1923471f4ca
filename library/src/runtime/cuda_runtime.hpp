// NVIDIA GPUs, through the CUDA driver.
#pragma once

#include "runtime/device.hpp"

namespace anyblas {

GpuRuntime& cuda_runtime();

}  // namespace anyblas
