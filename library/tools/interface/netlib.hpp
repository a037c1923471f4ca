// The Fortran 77 and CBLAS entry points of libblas.so.3.
#pragma once

#include <string>
#include <vector>

#include "statement.hpp"

namespace anyblas::interface {

// `functions` are all of the library's, in the order of its table.
std::string netlib_entry_points(const std::vector<Function>& functions);

}  // namespace anyblas::interface
