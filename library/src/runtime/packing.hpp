// Compression and checksums, for catalogs and the kernel cache.
#pragma once

#include <string>
#include <string_view>

namespace anyblas {

// One zstd frame, with its own checksum.
std::string compress(std::string_view bytes);
// Throws Failure::bad_file if the frame is damaged or holds more than `most_bytes`.
std::string decompress(std::string_view frame, size_t most_bytes);

// A sealed file ends in a checksum of all that comes before it. That finds damage, not forgery.
inline constexpr size_t seal_bytes = 8;
// Overwrites the last seal_bytes.
void seal(std::string& file);
bool is_sealed(std::string_view file);

}  // namespace anyblas
