// Compiled kernels kept between runs. Whatever is wrong with the cache costs a warning and a compilation, no more.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace anyblas {

// The folder `area` under ANYBLAS_CACHE_DIR, else $XDG_CACHE_HOME/anyblas, else ~/.cache/anyblas, made if need be.
// None if it cannot be made, or if another user could put code in it.
std::optional<std::filesystem::path> cache_directory(std::string_view area);

// Where the value is kept that `key`, any text, determines. The file starts with the value, so a loader can open it.
std::filesystem::path cache_file(const std::filesystem::path& directory, std::string_view key);

// None if it is absent. A file that is damaged, or not the user's own, is reported and removed.
std::optional<std::string> read_cached(const std::filesystem::path& directory, std::string_view key);
// Other processes see the whole file or none of it. False if it could not be written.
bool write_cached(const std::filesystem::path& directory, std::string_view key, std::string_view value);

}  // namespace anyblas
