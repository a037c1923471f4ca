// Reading a file within a limit, and writing one so that nobody sees a part of it.
#pragma once

#include <string>
#include <string_view>

namespace anyblas {

inline constexpr size_t mebibyte = size_t{1} << 20;

// Throws Failure::bad_file with the cause, which does not name the file.
std::string read_file(const std::string& path, size_t most_bytes = 256 * mebibyte);

struct WriteOptions {
    unsigned mode = 0666;  // less the umask
    bool replaces = true;  // otherwise a file that exists is an error, and stays as it is
};

// The file appears whole or not at all, even if the process is killed or others write it too. Throws
// Failure::bad_file with the path and the cause.
void write_whole_file(const std::string& path, std::string_view bytes, WriteOptions options = {});

}  // namespace anyblas
