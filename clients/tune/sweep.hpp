// The sizes that the tuner measures when it is given none.
#pragma once

#include <vector>

#include "select/solution.hpp"

namespace anyblas::clients {

// In a fixed, scattered order, so that a run that is cut short has still covered every region thinly.
std::vector<Problem> built_in_sweep();

}  // namespace anyblas::clients
