# The leaves of a triangular solve, on the FP64 tensor cores.
format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  real_leaf: {kernel: trsm_dmma, types: [sss, ddd], tile_m: 128, tile_n: 64, threads: 128, blocks_per_unit: 2}
  real_leaf_narrow: {kernel: trsm_dmma, types: [sss, ddd], tile_m: 128, tile_n: 32, threads: 256}
  complex_leaf: {kernel: trsm_dmma, types: [ccc, zzz], tile_m: 64, tile_n: 64, threads: 128, blocks_per_unit: 2}
