// Checks for the routines that no linear equation describes: plain loops in higher precision.
#pragma once

#include "common/check.hpp"

namespace anyblas::clients {

Verdict check_asum(Operands& operands);
Verdict check_nrm2(Operands& operands);
Verdict check_iamax(Operands& operands);
Verdict check_iamin(Operands& operands);
Verdict check_rotg(Operands& operands);
Verdict check_rotm(Operands& operands);
Verdict check_rotmg(Operands& operands);
Verdict check_geam_ex(Operands& operands);

double draw_rotm_param(i64 row, Random& random);
double draw_rotmg_scale(i64 row, Random& random);

}  // namespace anyblas::clients
