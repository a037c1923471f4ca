// The profile log's counts, which are written when the process exits.
#pragma once

#include "logs/log_file.hpp"

namespace anyblas {

// `keys` is an entry's text without its braces and its call_count.
void count_call(LogFile file, std::string keys);

}  // namespace anyblas
