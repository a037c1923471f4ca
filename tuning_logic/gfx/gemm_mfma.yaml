# CDNA's matrix cores. A tile is 64 bytes deep, or 128 where it is small, so that two of them fit in 64 KiB.
format: 1
targets: [gfx908, gfx90a, gfx942, gfx950]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_matrix, types: [hhs, bbs], tile_m: 256, tile_n: 128, tile_k: 32, wave_m: 64, wave_n: 64, threads: 512}
  medium: {kernel: gemm_matrix, types: [hhs, hss, bbs, bss], tile_m: 128, tile_n: 64, tile_k: 32, wave_m: 64, wave_n: 32, threads: 256, blocks_per_unit: 2}
  skinny: {kernel: gemm_matrix, types: [hhs, hss, bbs, bss], tile_m: 64, tile_n: 16, tile_k: 64, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  flat: {kernel: gemm_matrix, types: [hhs, bbs], tile_m: 16, tile_n: 64, tile_k: 64, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  small: {kernel: gemm_matrix, types: [hhs, bbs], tile_m: 32, tile_n: 32, tile_k: 64, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  large_i8: {kernel: gemm_matrix, types: [qii], tile_m: 256, tile_n: 128, tile_k: 64, wave_m: 64, wave_n: 64, threads: 512}
  skinny_i8: {kernel: gemm_matrix, types: [qii], tile_m: 64, tile_n: 16, tile_k: 128, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  small_i8: {kernel: gemm_matrix, types: [qii], tile_m: 64, tile_n: 64, tile_k: 64, wave_m: 32, wave_n: 32, threads: 256, blocks_per_unit: 2}
  large_f32: {kernel: gemm_matrix, types: [sss], tile_m: 256, tile_n: 128, tile_k: 16, wave_m: 64, wave_n: 64, threads: 512}
  medium_f32: {kernel: gemm_matrix, types: [sss], tile_m: 64, tile_n: 64, tile_k: 16, wave_m: 32, wave_n: 32, threads: 256, blocks_per_unit: 2}
  skinny_f32: {kernel: gemm_matrix, types: [sss], tile_m: 64, tile_n: 16, tile_k: 32, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  small_f32: {kernel: gemm_matrix, types: [sss], tile_m: 32, tile_n: 32, tile_k: 32, wave_m: 16, wave_n: 16, threads: 256, blocks_per_unit: 2}
  large_c32: {kernel: gemm_matrix, types: [ccc], tile_m: 128, tile_n: 64, tile_k: 8, wave_m: 64, wave_n: 32, threads: 256, blocks_per_unit: 2}
