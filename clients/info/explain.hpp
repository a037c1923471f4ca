// Says in words which kernels a call would run, and why.
#pragma once

#include <span>

#include "select/decision.hpp"

namespace anyblas::clients {

void print_decisions(std::span<const Decision> decisions, i64 most_candidates);

}  // namespace anyblas::clients
