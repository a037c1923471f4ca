// What --yaml reads: a profile log, or a list of calls written by hand.
#pragma once

#include "common/call_lines.hpp"

namespace anyblas::clients {

// Throws, naming the file and line, for an entry that is wrong.
void read_yaml_calls(CallLines& calls);

}  // namespace anyblas::clients
