#include "text/lines.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "runtime/error.hpp"

namespace anyblas {

void for_each_line(const std::string& path, const std::function<void(std::string_view, size_t)>& visit) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
        path == "-" ? nullptr : std::fopen(path.c_str(), "rbe"), std::fclose);
    std::FILE* const file = path == "-" ? stdin : opened.get();
    if (!file) throw Error(Failure::bad_file, fmt::format("cannot open {}: {}", path, std::strerror(errno)));

    std::string line;
    size_t number = 1;
    const auto finish_line = [&] {
        constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
        if (number == 1 && (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF"))) {
            reject_line(path, number, "the file is UTF-16; save it as UTF-8");
        }
        // Files that were joined have one in the middle.
        visit(std::string_view(line).substr(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0), number++);
        line.clear();
    };
    for (int byte = 0, previous = 0; (byte = getc_unlocked(file)) != EOF; previous = byte) {
        if (byte == '\r' || (byte == '\n' && previous != '\r')) {
            finish_line();
        } else if (byte != '\n') {
            if (line.size() == longest_line) reject_line(path, number, "the line is longer than 1 MiB");
            line += static_cast<char>(byte);
        }
    }
    if (std::ferror(file) != 0)
        throw Error(Failure::bad_file, fmt::format("cannot read {}: {}", path, std::strerror(errno)));
    if (!line.empty()) finish_line();
}

void reject_line(const std::string& path, size_t number, std::string_view cause) {
    constexpr size_t longest_cause = 400;
    throw Error(Failure::bad_file, fmt::format("{}:{}: {}", path, number, excerpt(cause, longest_cause)));
}

std::string_view trimmed(std::string_view text) {
    const size_t first = text.find_first_not_of(" \t");
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string excerpt(std::string_view text, size_t longest) {
    std::string shown(text.substr(0, longest));
    for (char& letter : shown) {
        if (static_cast<unsigned char>(letter) < ' ') letter = '?';
    }
    return text.size() > longest ? shown + "..." : shown;
}

}  // namespace anyblas
