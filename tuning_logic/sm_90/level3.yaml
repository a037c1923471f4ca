# The leaves of a triangular solve, on the FP64 tensor cores. The tallest of a type sets the order of the leaves.
format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  real_512x8: {kernel: trsm_dmma, types: [sss, ddd], tile_m: 512, tile_n: 8, threads: 512}
  real_512x16: {kernel: trsm_dmma, types: [sss, ddd], tile_m: 512, tile_n: 16, threads: 512}
  real_512x32: {kernel: trsm_dmma, types: [sss, ddd], tile_m: 512, tile_n: 32, threads: 384}
  single_512x32_twice: {kernel: trsm_dmma, types: [sss], tile_m: 512, tile_n: 32, threads: 256, blocks_per_unit: 2}
  double_256x32: {kernel: trsm_dmma, types: [ddd], tile_m: 256, tile_n: 32, threads: 256, blocks_per_unit: 2}
  real_128x32: {kernel: trsm_dmma, types: [sss, ddd], tile_m: 128, tile_n: 32, threads: 128, blocks_per_unit: 4}
  single_64x32: {kernel: trsm_dmma, types: [sss], tile_m: 64, tile_n: 32, threads: 64, blocks_per_unit: 8}
  real_32x16: {kernel: trsm_dmma, types: [sss, ddd], tile_m: 32, tile_n: 16, threads: 32, blocks_per_unit: 16}
  complex_256x8: {kernel: trsm_dmma, types: [ccc, zzz], tile_m: 256, tile_n: 8, threads: 256}
  complex_256x16: {kernel: trsm_dmma, types: [ccc, zzz], tile_m: 256, tile_n: 16, threads: 256}
  complex_256x32: {kernel: trsm_dmma, types: [ccc, zzz], tile_m: 256, tile_n: 32, threads: 256}
  single_complex_256x16_twice: {kernel: trsm_dmma, types: [ccc], tile_m: 256, tile_n: 16, threads: 128, blocks_per_unit: 2}
  complex_128x32: {kernel: trsm_dmma, types: [ccc, zzz], tile_m: 128, tile_n: 32, threads: 128, blocks_per_unit: 2}
  complex_32x16: {kernel: trsm_dmma, types: [ccc, zzz], tile_m: 32, tile_n: 16, threads: 64, blocks_per_unit: 4}
