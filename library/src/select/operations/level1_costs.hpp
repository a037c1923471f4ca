// What the cost models of level 1's kernels share.
#pragma once

#include "select/operations/level1.hpp"

namespace anyblas {

inline bool is_map(const Problem& problem) { return problem.operation == &map_operation(); }

inline int vectors_read(const Problem& problem) {
    return 1 +
           (is_map(problem) ? reads_y(static_cast<MapKind>(problem.layout)) : problem.operation == &dot_operation());
}

inline int vector_passes(const Problem& problem) {
    const auto kind = static_cast<MapKind>(problem.layout);
    return vectors_read(problem) + (is_map(problem) ? writes_x(kind) + writes_y(kind) : 0);
}

// Memory delivers at least a sector for a sparse element.
inline double vector_bytes_moved(const Problem& problem) {
    const double each = problem.has(sparse_vectors) ? cache_sector_bytes : size_of(problem.types.input);
    return each * vector_passes(problem) * problem.n * problem.batch;
}

inline double instructions_per_microsecond(const Machine& machine) {
    return machine.compute_units * machine.rate("vector", Type::f32) * machine.clock_mhz;
}

// Of each vector, for one thread.
inline i64 elements_in_flight(const Problem& problem, const Solution& solution) {
    return solution.parameter("accesses") * 16 / size_of(problem.types.input);
}

}  // namespace anyblas
