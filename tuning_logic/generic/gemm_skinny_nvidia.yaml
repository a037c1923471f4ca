# 16-bit products with few columns. AMD has a tile of its own.
format: 1
targets: ["sm_*"]
origin: {kind: modelled}
solutions:
  skinny: {kernel: gemm_vector, types: [hhs, bbs], tile_m: 64, tile_n: 8, tile_k: 32, thread_m: 2, thread_n: 2, threads: 128}
