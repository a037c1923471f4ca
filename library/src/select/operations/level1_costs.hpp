// What the cost models of level 1's kernels share.
#pragma once

#include "select/operations/level1.hpp"

namespace anyblas {

inline bool is_map(const Problem& problem) { return problem.operation == &map_operation(); }

// Each reads or writes one vector.
inline int vector_passes(const Problem& problem) {
    if (!is_map(problem)) return problem.operation == &dot_operation() ? 2 : 1;
    const auto kind = static_cast<MapKind>(problem.layout);
    return 1 + reads_y(kind) + writes_x(kind) + writes_y(kind);
}

inline double elements_moved(const Problem& problem) {
    return 1.0 * vector_passes(problem) * problem.n * problem.batch;
}

// A GPU's memory delivers at least a sector for a sparse element.
inline double vector_bytes_moved(const Problem& problem) {
    return elements_moved(problem) * (problem.has(sparse_vectors) ? cache_sector_bytes : size_of(problem.types.input));
}

inline double instructions_per_microsecond(const Machine& machine) {
    return machine.compute_units * machine.rate("vector", Type::f32) * machine.clock_mhz;
}

// Of each vector, for one thread.
inline i64 elements_in_flight(const Problem& problem, const Solution& solution) {
    return solution.parameter("accesses") * 16 / size_of(problem.types.input);
}

}  // namespace anyblas
