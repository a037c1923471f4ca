// The calls that the tuner measures when it is given none.
#pragma once

#include "common/workload.hpp"

namespace anyblas::clients {

// In a fixed, scattered order, so that a run that is cut short has still covered every region thinly.
std::vector<WorkloadCall> built_in_sweep();

}  // namespace anyblas::clients
