# The matrix instructions of RDNA 3 and 4.
format: 1
targets: ["gfx11??", "gfx120?"]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_matrix, types: [hhs, hss, bbs, bss], tile_m: 128, tile_n: 128, tile_k: 32, wave_m: 64, wave_n: 32, threads: 256}
  medium: {kernel: gemm_matrix, types: [hhs, bbs], tile_m: 64, tile_n: 64, tile_k: 32, wave_m: 32, wave_n: 32, threads: 128}
  skinny: {kernel: gemm_matrix, types: [hhs, hss, bbs, bss], tile_m: 64, tile_n: 16, tile_k: 64, wave_m: 16, wave_n: 16, threads: 128}
  flat: {kernel: gemm_matrix, types: [hhs, bbs], tile_m: 16, tile_n: 64, tile_k: 64, wave_m: 16, wave_n: 16, threads: 128}
  small: {kernel: gemm_matrix, types: [hhs, bbs], tile_m: 32, tile_n: 32, tile_k: 32, wave_m: 16, wave_n: 16, threads: 128}
  large_i8: {kernel: gemm_matrix, types: [qii], tile_m: 128, tile_n: 128, tile_k: 64, wave_m: 64, wave_n: 32, threads: 256}
  skinny_i8: {kernel: gemm_matrix, types: [qii], tile_m: 64, tile_n: 16, tile_k: 128, wave_m: 16, wave_n: 16, threads: 128}
  small_i8: {kernel: gemm_matrix, types: [qii], tile_m: 32, tile_n: 32, tile_k: 64, wave_m: 16, wave_n: 16, threads: 128}
