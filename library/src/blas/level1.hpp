// Level 1. Vectors are not empty, and the batch has at least one entry.
#pragma once

#include "args/level1.hpp"
#include "blas/context.hpp"

namespace anyblas {

// Where small arguments and results are.
enum class Memory { host, device };

// `args` needs no schedule. Sixteen-bit elements are computed in f32.
void map_vectors(Context& context, MapArgs args);

inline void copy(Context& context, const Vector& x, const Vector& y, i64 batch) {
    map_vectors(context, {.kind = MapKind::copy, .x = x, .y = y, .batch = batch});
}

// rotm, with five numbers for each entry in `numbers`.
void rotate_modified(Context& context, const Vector& x, const Vector& y, i64 batch, const Batch& numbers,
                     Memory memory);
// Whether numbers in host memory say that no entry changes.
bool is_identity_rotm(const Batch& numbers, i64 batch);

enum class Reduction { dot, asum, nrm2, extreme };

// Fills in the schedule and the scratch. Results in host memory are there on return.
void reduce(Context& context, Reduction reduction, ReduceArgs& args, Memory results);
void zero_results(Context& context, void* results, i64 bytes, Memory memory);

void find_rotations(Context& context, const RotationArgs& args, Memory memory);

}  // namespace anyblas
