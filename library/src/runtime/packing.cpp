#include "runtime/packing.hpp"

#include <fmt/core.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>

#include "runtime/error.hpp"
#include "runtime/files.hpp"

namespace anyblas {
namespace {

static_assert(std::endian::native == std::endian::little && seal_bytes == sizeof(uint64_t));

// Part of the file formats. Each step is one-to-one, so damage within one word always changes the result.
uint64_t checksum(std::string_view bytes) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t sum = bytes.size() + 1;
    const auto add = [&](const char* from, size_t count) {
        uint64_t word = 0;
        std::memcpy(&word, from, count);
        sum = (sum ^ word) * golden_ratio;
        sum ^= sum >> 32;
    };
    for (; bytes.size() > sizeof sum; bytes.remove_prefix(sizeof sum)) add(bytes.data(), sizeof sum);
    add(bytes.data(), bytes.size());
    return sum;
}

// zstd's result, which must not be taken for damage if memory ran out.
size_t unless_out_of_memory(size_t result) {
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return result;
}

}  // namespace

std::string compress(std::string_view bytes) {
    const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    if (!context) throw std::bad_alloc();
    constexpr int level = 9;
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(unless_out_of_memory(size)) != 0) throw Error(Failure::internal, ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

std::string decompress(std::string_view frame, size_t most_bytes) {
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
        throw Error(Failure::bad_file, "it is damaged");
    if (size > most_bytes) {
        throw Error(Failure::bad_file,
                    fmt::format("a part of it is larger than the limit of {} MiB", most_bytes / mebibyte));
    }
    std::string bytes(size, '\0');
    if (unless_out_of_memory(ZSTD_decompress(bytes.data(), size, frame.data(), frame.size())) != size)
        throw Error(Failure::bad_file, "it is damaged");
    return bytes;
}

void seal(std::string& file) {
    const size_t size = file.size() - seal_bytes;
    const uint64_t sum = checksum({file.data(), size});
    std::memcpy(&file[size], &sum, seal_bytes);
}

bool is_sealed(std::string_view file) {
    if (file.size() < seal_bytes) return false;
    const size_t size = file.size() - seal_bytes;
    const uint64_t sum = checksum(file.substr(0, size));
    return std::memcmp(&file[size], &sum, seal_bytes) == 0;
}

}  // namespace anyblas
