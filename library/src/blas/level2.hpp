// Level 2: every routine is one of these four over some storage. None takes an empty problem.
#pragma once

#include "args/level2.hpp"
#include "blas/context.hpp"

namespace anyblas {

void matvec(Context& context, const Matvec& product);
void rank_update(Context& context, const RankUpdate& update);
// x = op(A) x
void multiply_in_place(Context& context, const TriangularSystem& system);
// x = op(A)^-1 x
void solve(Context& context, const TriangularSystem& system);

}  // namespace anyblas
