// Functions about the library as a whole.
#include <anyblas/anyblas.h>
#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "api/handle.hpp"
#include "api/release.hpp"
#include "api/status.hpp"

using namespace anyblas;

namespace {

std::string version_text() {
    return fmt::format("{}.{}.{}.anyblas", rocblas_release.major, rocblas_release.minor, rocblas_release.patch);
}
std::string build_text() { return "anyblas-" ANYBLAS_VERSION_STRING; }

rocblas_status store_text(const char* function, std::string (*make_text)(), char* buffer, size_t size) {
    if (!buffer) return rocblas_status_invalid_pointer;
    return guarded(function, [&] {
        const std::string text = make_text();
        if (size <= text.size()) return rocblas_status_invalid_size;
        std::memcpy(buffer, text.c_str(), text.size() + 1);
        return rocblas_status_success;
    });
}

rocblas_status store_size(const char* function, std::string (*make_text)(), size_t* size) {
    if (!size) return rocblas_status_invalid_pointer;
    return guarded(function, [&] { *size = make_text().size() + 1; });
}

}  // namespace

rocblas_status rocblas_get_version_string(char* buf, size_t len) {
    return store_text(__func__, version_text, buf, len);
}
rocblas_status rocblas_get_version_string_size(size_t* len) { return store_size(__func__, version_text, len); }

rocblas_status rocblas_get_commit_hash_string(char* buf, size_t len) {
    return store_text(__func__, build_text, buf, len);
}
rocblas_status rocblas_get_commit_hash_string_size(size_t* len) { return store_size(__func__, build_text, len); }

// Devices and their catalogs stay open after the first context.
void rocblas_initialize() {
    guarded(__func__, [] { const Context context(default_device()); });
}

void rocblas_abort() {
    std::fflush(nullptr);
    std::abort();
}

rocblas_pointer_mode rocblas_pointer_to_mode(void* ptr) {
    bool on_device = false;
    guarded(__func__, [&] { on_device = default_device().is_device_memory(ptr); });
    return on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host;
}
