#include "select/fallback.hpp"

#include "runtime/device.hpp"

#define ANYBLAS_EMBED(name, isa)                                                                               \
    asm(".pushsection .rodata\n" #name "_begin:\n.incbin \"" ANYBLAS_FALLBACK_DIR "/" isa ".catalog\"\n" #name \
        "_end:\n.popsection\n");                                                                               \
    extern "C" __attribute__((visibility("hidden"))) const char name##_begin[], name##_end[];

ANYBLAS_EMBED(anyblas_amd_fallback, "gfx-generic")
ANYBLAS_EMBED(anyblas_nvidia_fallback, "sm_generic")
ANYBLAS_EMBED(anyblas_host_fallback, "cpu-generic")

namespace anyblas {

std::string_view fallback_catalog_bytes(std::string_view isa) {
    if (is_host_isa(isa)) return {+anyblas_host_fallback_begin, +anyblas_host_fallback_end};
    if (is_nvidia_isa(isa)) return {+anyblas_nvidia_fallback_begin, +anyblas_nvidia_fallback_end};
    return {+anyblas_amd_fallback_begin, +anyblas_amd_fallback_end};
}

}  // namespace anyblas
