// For those who run a compiler on kernels and cache what it makes: the catalog compiler and the simulator.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace anyblas {

using Command = std::vector<std::string>;

// Leaves the command's messages in `log`, and throws them if it fails.
void run_command(const Command& command, const std::filesystem::path& log);

// `text` and every header in these directories that it includes, however indirectly, except those already `seen`.
std::string with_includes(const std::string& text, std::span<const std::filesystem::path> directories,
                          std::set<std::string>& seen);

}  // namespace anyblas
