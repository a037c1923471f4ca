#include "common/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

#include "runtime/files.hpp"

namespace anyblas::clients {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int cause) {
    throw std::runtime_error(fmt::format("cannot write {}: {}", path, std::strerror(cause)));
}

// Through links, so that they stay.
fs::path target_of(const std::string& path) { return fs::weakly_canonical(fs::absolute(path)); }

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

}  // namespace

bool is_stream(const std::string& path) {
    std::error_code ignored;
    return is_standard_output(path) || fs::is_other(path, ignored);
}

void write_output(const std::string& path, std::string_view bytes) {
    if (!is_stream(path)) return write_whole_file(target_of(path), bytes);
    if (is_standard_output(path)) return fmt::print("{}", bytes);
    if (!(std::ofstream(path) << bytes << std::flush)) fail(path, errno);
}

void check_writable(const std::string& path) {
    if (is_stream(path)) return;
    if (fs::is_directory(path)) fail(path, EISDIR);
    if (access(target_of(path).parent_path().c_str(), W_OK) != 0) fail(path, errno);
}

}  // namespace anyblas::clients
