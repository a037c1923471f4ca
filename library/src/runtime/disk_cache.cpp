// A file holds the value, a hash of the key, the format and a seal. Its name is another hash of the key.
#include "runtime/disk_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "runtime/error.hpp"
#include "runtime/files.hpp"
#include "runtime/packing.hpp"

namespace anyblas {
namespace {

using std::filesystem::path;

constexpr size_t largest_file = 64 * mebibyte;
constexpr char cache_format = 1;

// A second, unrelated hash of the key tells a file that was copied or whose name collides.
std::string trailer_for(std::string_view key) {
    std::string sealed_key = std::string(key) + std::string(seal_bytes, '\0');
    seal(sealed_key);
    return sealed_key.substr(key.size()) + cache_format;
}

path from_environment(const char* name) {
    const char* value = secure_getenv(name);
    return value ? value : "";
}

path cache_root() {
    if (path chosen = from_environment("ANYBLAS_CACHE_DIR"); !chosen.empty()) return chosen;
    if (const path caches = from_environment("XDG_CACHE_HOME"); caches.is_absolute()) return caches / "anyblas";
    if (const path home = from_environment("HOME"); home.is_absolute()) return home / ".cache" / "anyblas";
    return {};
}

void make_private_directories(const path& directory) {
    path partial;
    for (const path& part : directory) mkdir((partial /= part).c_str(), S_IRWXU);
}

bool is_writable_by_others(const struct stat& status) { return (status.st_mode & (S_IWGRP | S_IWOTH)) != 0; }
bool is_private(const struct stat& status) { return status.st_uid == geteuid() && !is_writable_by_others(status); }

// Whether strangers could put another folder in the place of one of its own, as they cannot in /tmp.
bool is_open_to_all(const struct stat& status) { return (status.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH; }

std::string value_in(std::string file, std::string_view key) {
    const std::string trailer = trailer_for(key);
    if (file.size() < trailer.size() + seal_bytes || !is_sealed(file))
        throw Error(Failure::bad_file, "it is cut short or damaged");
    file.resize(file.size() - seal_bytes);
    if (file.back() != cache_format) throw Error(Failure::bad_file, "its format is newer than this anyBLAS");
    if (!file.ends_with(trailer)) throw Error(Failure::bad_file, "it holds another kernel");
    file.resize(file.size() - trailer.size());
    return file;
}

}  // namespace

std::optional<path> cache_directory(std::string_view area) {
    const path root = cache_root();
    if (root.empty()) return std::nullopt;
    path directory = root / area;
    make_private_directories(directory);
    struct stat outer{}, inner{};
    if (stat(root.c_str(), &outer) != 0 || stat(directory.c_str(), &inner) != 0 || !S_ISDIR(inner.st_mode))
        return std::nullopt;
    if (is_private(inner) && !is_open_to_all(outer)) return directory;
    if (static std::atomic<bool> has_warned = false; !has_warned.exchange(true))
        warn(fmt::format("not caching kernels in {}: another user could change it", directory.string()));
    return std::nullopt;
}

path cache_file(const path& directory, std::string_view key) {
    return directory / fmt::format("{:016x}.kernel", std::hash<std::string_view>()(key));
}

std::optional<std::string> read_cached(const path& directory, std::string_view key) {
    const path file = cache_file(directory, key);
    struct stat status{};
    if (lstat(file.c_str(), &status) != 0) return std::nullopt;
    try {
        if (!S_ISREG(status.st_mode) || !is_private(status))
            throw Error(Failure::bad_file, "it is not a private file of this user");
        return value_in(read_file(file, largest_file), key);
    } catch (const Error& error) {
        warn(fmt::format("compiling again instead of using {}: {}", file.string(), error.what()));
        unlink(file.c_str());
        return std::nullopt;
    }
}

bool write_cached(const path& directory, std::string_view key, std::string_view value) {
    std::string file = std::string(value) + trailer_for(key) + std::string(seal_bytes, '\0');
    seal(file);
    try {
        write_whole_file(cache_file(directory, key), file, {.mode = S_IRUSR | S_IWUSR});
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace anyblas
