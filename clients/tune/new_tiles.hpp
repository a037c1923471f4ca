// Solutions that no logic file lists, one step away from one that has won.
#pragma once

#include "select/solution.hpp"

namespace anyblas::clients {

// Within the template's ranges, but not every one compiles.
std::vector<Solution> neighbours_of(const Solution& solution);

}  // namespace anyblas::clients
