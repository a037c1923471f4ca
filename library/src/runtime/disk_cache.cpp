// An entry is one zstd frame, with its checksum, of the key, a NUL and the value. The file's name is the key's hash.
#include "runtime/disk_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <memory>

namespace anyblas {
namespace {

using std::filesystem::path;

// Bounds what a damaged frame header can make us allocate.
constexpr size_t largest_entry = size_t{1} << 28;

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

bool is_private_directory(const path& directory) {
    struct stat status{};
    return stat(directory.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string file_name(std::string_view key) { return fmt::format("{:016x}.zst", std::hash<std::string_view>()(key)); }

std::string compress(const std::string& entry) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) return {};
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(entry.size()), '\0');
    const size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), entry.data(), entry.size());
    frame.resize(ZSTD_isError(size) ? 0 : size);
    return frame;
}

std::string decompress(const std::string& frame) {
    const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size > largest_entry) return {};
    std::string entry(size, '\0');
    if (ZSTD_decompress(entry.data(), size, frame.data(), frame.size()) != size) return {};
    return entry;
}

}  // namespace

std::optional<path> cache_directory(std::string_view area) {
    const path root = cache_root();
    if (root.empty()) return std::nullopt;
    path directory = root / area;
    make_private_directories(directory);
    if (!is_private_directory(directory)) return std::nullopt;
    return directory;
}

std::optional<std::string> read_cached(std::string_view area, std::string_view key) {
    const std::optional<path> directory = cache_directory(area);
    if (!directory) return std::nullopt;
    const path name = *directory / file_name(key);
    std::error_code ignored;
    if (!is_regular_file(name, ignored)) return std::nullopt;
    std::ifstream file(name, std::ios::binary);
    const std::string entry = decompress({std::istreambuf_iterator<char>(file), {}});
    if (!entry.starts_with(std::string(key) + '\0')) return std::nullopt;
    return entry.substr(key.size() + 1);
}

void write_cached(std::string_view area, std::string_view key, std::string_view value) {
    const std::optional<path> directory = cache_directory(area);
    if (!directory) return;
    const std::string frame = compress((std::string(key) + '\0').append(value));
    const path name = *directory / file_name(key);
    std::string draft = name.string() + ".XXXXXX";
    const int file = mkstemp(draft.data());
    if (file < 0) return;
    const bool written = write(file, frame.data(), frame.size()) == std::ssize(frame);
    if (close(file) != 0 || !written || std::rename(draft.c_str(), name.c_str()) != 0) unlink(draft.c_str());
}

}  // namespace anyblas
