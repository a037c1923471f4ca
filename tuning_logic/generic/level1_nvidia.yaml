format: 1
targets: ["sm_*"]
origin: {kind: modelled}
solutions:
  # On an H100, these small blocks start and end sooner than those that load packs.
  one_vector: {kernel: map_flat, types: [sss, ddd, ccc, zzz], layouts: [copy, scale], single: 1, threads: 256, blocks_per_unit: 8}
  two_vectors: {kernel: map_flat, types: [sss, ddd, ccc, zzz], layouts: [swap, axpy, rotate], single: 1, threads: 256, blocks_per_unit: 6}
