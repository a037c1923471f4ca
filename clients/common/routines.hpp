// Each routine, described once for the bench, the tuner and the tests.
#pragma once

#include "common/model.hpp"

namespace anyblas::clients {

struct Routine {
    std::string_view name;  // Function::routine
    void (*describe)(const Call&, Model&);
    std::string_view columns;  // rocblas-bench's, for the plain form
    int level = 0;
};

std::span<const Routine> level1_routines();
std::span<const Routine> level2_routines();
std::span<const Routine> level3_routines();

inline const Routine* find_routine(std::string_view name) {
    for (const std::span<const Routine> routines : {level3_routines(), level2_routines(), level1_routines()}) {
        const auto found = std::ranges::find(routines, name, &Routine::name);
        if (found != routines.end()) return &*found;
    }
    return nullptr;
}

inline double triangle_size(i64 order) { return 0.5 * static_cast<double>(order) * static_cast<double>(order + 1); }

// The transpose that goes with a structure.
inline Factor mirror(Factor factor, Structure structure) {
    return structure == Structure::hermitian ? factor.h() : factor.t();
}

}  // namespace anyblas::clients
