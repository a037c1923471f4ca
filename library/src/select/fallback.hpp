// The catalogs inside the library, which serve a device that has no usable catalog of its own.
#pragma once

#include <string_view>

namespace anyblas {

std::string_view fallback_catalog_bytes(std::string_view isa);

}  // namespace anyblas
