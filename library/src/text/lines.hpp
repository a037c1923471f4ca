// Reads a text file line by line, whichever system wrote it, in bounded memory.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace anyblas {

inline constexpr size_t longest_line = size_t{1} << 20;

// Hands over each line with its number. A line ends at LF, CRLF or CR; a byte order mark is dropped, and "-" is
// standard input. Throws Failure::bad_file if the file cannot be read, is UTF-16 or has too long a line.
void for_each_line(const std::string& path, const std::function<void(std::string_view, size_t)>& visit);

// Throws Failure::bad_file, as "path:line: cause".
[[noreturn]] void reject_line(const std::string& path, size_t number, std::string_view cause);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
// The start of a text, without control characters, for a message.
std::string excerpt(std::string_view text, size_t longest = 60);

}  // namespace anyblas
