// The files that a user names for a program's results.
#pragma once

#include <string>
#include <string_view>

namespace anyblas::clients {

// "-", a terminal, a pipe or /dev/null.
bool is_stream(const std::string& path);
// A kill at any moment leaves the old file or the new one. "-" is standard output. Throws with the path and the cause.
void write_output(const std::string& path, std::string_view bytes);
// Throws now what writing would throw after a long run.
void check_writable(const std::string& path);

}  // namespace anyblas::clients
