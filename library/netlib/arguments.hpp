// Netlib's rules for arguments, and its way of reporting a breach.
#pragma once

#include "netlib/entry.hpp"

namespace anyblas::netlib {

struct Extent {
    i64 rows = 0, cols = 0;
};

// Of call.a, call.b or call.c as it is stored, without regard to bands and packing.
Extent extent_of(const Entry& entry, const Call& call, Array Call::* matrix);

// If an argument is illegal, passes the position of the first such one to xerbla or cblas_xerbla.
bool accept_arguments(const Entry& entry, Caller caller, const Call& call);

// The same for a call that was refused because it needs an array that is null.
void report_null_pointer(const Entry& entry, Caller caller, const Call& call);

}  // namespace anyblas::netlib
