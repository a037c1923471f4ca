// One GPU of the HIP runtime as a Device.
#pragma once

#include "runtime/hip_api.hpp"

namespace anyblas::hip {

std::unique_ptr<Device> make_device(const Api& api, int index, DeviceInfo info);

}  // namespace anyblas::hip
