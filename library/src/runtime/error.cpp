#include "runtime/error.hpp"

#include <cstdio>

namespace anyblas {

void warn(std::string_view message) {
    std::fprintf(stderr, "anyBLAS: %.*s\n", static_cast<int>(message.size()), message.data());
}

}  // namespace anyblas
