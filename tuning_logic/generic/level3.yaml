# Level 3's kernels beside GEMM, for every GPU.
format: 1
targets: ["gfx*", "sm_*"]
origin: {kind: modelled}
solutions:
  # Every thread has 64 bytes of each operand in flight.
  map_s: {kernel: matrix_map_tiled, types: [sss], tile: 64, threads: 256, blocks_per_unit: 3}
  map_dc: {kernel: matrix_map_tiled, types: [ddd, ccc], tile: 32, threads: 128, blocks_per_unit: 6}
  map_z: {kernel: matrix_map_tiled, types: [zzz], tile: 32, threads: 256, blocks_per_unit: 3}
  map_flat: {kernel: matrix_map_flat, types: [sss, ddd, ccc, zzz], threads: 256}
  diagonal: {kernel: diagonal_product, types: [sss, ddd, ccc, zzz], tile_n: 32, row_threads: 8, threads: 128, blocks_per_unit: 3}
  # Wide tiles for throughput, narrow ones for few columns, and square ones of 32 for small batches and for trtri.
  trsm_wide_s: {kernel: trsm, types: [sss], tile_m: 64, tile_n: 64, row_threads: 16, threads: 256, blocks_per_unit: 2}
  trsm_wide_d: {kernel: trsm, types: [ddd], tile_m: 64, tile_n: 32, row_threads: 16, threads: 256, blocks_per_unit: 2}
  trsm_wide_c: {kernel: trsm, types: [ccc], tile_m: 64, tile_n: 32, row_threads: 16, threads: 256}
  trsm_narrow: {kernel: trsm, types: [sss, ddd, ccc], tile_m: 64, tile_n: 8, row_threads: 32, threads: 256, blocks_per_unit: 2}
  trsm_narrow_z: {kernel: trsm, types: [zzz], tile_m: 32, tile_n: 8, row_threads: 16, threads: 128}
  trsm_small: {kernel: trsm, types: [sss, ddd, ccc], tile_m: 32, tile_n: 32, row_threads: 8, threads: 128, blocks_per_unit: 3}
  trsm_small_z: {kernel: trsm, types: [zzz], tile_m: 32, tile_n: 32, row_threads: 8, threads: 128}
  min_product: {kernel: min_product, types: [hhs, sss, ddd], tile: 64, tile_k: 16, row_threads: 16, threads: 256, blocks_per_unit: 2}
