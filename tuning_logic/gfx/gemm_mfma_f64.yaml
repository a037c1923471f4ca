# Matrix cores for f64, from CDNA 2 on.
format: 1
targets: [gfx90a, gfx942, gfx950]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_matrix, types: [ddd], tile_m: 128, tile_n: 128, tile_k: 8, wave_m: 64, wave_n: 32, threads: 512}
  skinny: {kernel: gemm_matrix, types: [ddd], tile_m: 64, tile_n: 16, tile_k: 16, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  small: {kernel: gemm_matrix, types: [ddd], tile_m: 32, tile_n: 32, tile_k: 16, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  large_c64: {kernel: gemm_matrix, types: [zzz], tile_m: 64, tile_n: 64, tile_k: 4, wave_m: 32, wave_n: 32, threads: 256, blocks_per_unit: 2}
