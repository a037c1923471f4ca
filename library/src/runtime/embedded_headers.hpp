// The text of the headers that generic kernels are made of, for compiling them at run time.
#pragma once

#include <span>
#include <string_view>

namespace anyblas {

struct EmbeddedHeader {
    const char* name;  // as it is included
    const char* text;
};

// cmake/EmbedKernels.cmake writes both.
std::span<const EmbeddedHeader> embedded_headers();
std::string_view embedded_headers_digest();

}  // namespace anyblas
