format: 1
targets: ["sm_*"]
origin: {kind: modelled}
solutions:
  # On an H100, these small blocks start and end sooner than those that load packs.
  one_vector: {kernel: map_flat, types: [sss, ddd, ccc, zzz], layouts: [copy, scale], single: 1, threads: 256, blocks_per_unit: 8}
  two_vectors: {kernel: map_flat, types: [sss, ddd, ccc, zzz], layouts: [swap, axpy, rotate], single: 1, threads: 256, blocks_per_unit: 6}
  # Just above a power of two, 16 terms a lane leave half of the loads idle, and single precision then waits for issue.
  asum_short_12: {kernel: asum_short, types: [sss], threads: 128, accesses: 3, blocks_per_unit: 12}
  nrm2_short_12: {kernel: nrm2_short, types: [sss], threads: 128, accesses: 3, blocks_per_unit: 12}
  extreme_short_12: {kernel: extreme_short, types: [sls], threads: 128, accesses: 3, blocks_per_unit: 12}
