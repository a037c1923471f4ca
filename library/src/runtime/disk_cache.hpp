// Compiled kernels kept between runs. Nothing here fails: without a usable directory there is just no cache.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace anyblas {

// The folder `area` under ANYBLAS_CACHE_DIR, else $XDG_CACHE_HOME/anyblas, else ~/.cache/anyblas, made if need be.
// None if it cannot be made, or if another user could put code in it.
std::optional<std::filesystem::path> cache_directory(std::string_view area);

// `key` is any text that determines the value. A damaged entry counts as absent.
std::optional<std::string> read_cached(std::string_view area, std::string_view key);
// Other processes see the whole entry or none of it.
void write_cached(std::string_view area, std::string_view key, std::string_view value);

}  // namespace anyblas
