// Fortran's view of the public C headers.
#pragma once

#include <string>

namespace anyblas::interface {

// A module with the enums, the structs of text and the functions that `header` declares. It passes on `used`, if given.
std::string fortran_module(const std::string& name, const std::string& used, const std::string& header);

}  // namespace anyblas::interface
