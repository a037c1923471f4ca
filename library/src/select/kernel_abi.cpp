// On its own because the build recompiles it whenever an argument struct changes.
#include "select/catalog.hpp"

namespace anyblas {

std::string_view kernel_abi() { return ANYBLAS_KERNEL_ABI; }

}  // namespace anyblas
