# 16-bit products with few columns. A thread loads four elements at a time: with eight, ROCm 5.2's compiler keeps them
# in scratch memory.
format: 1
targets: ["gfx*"]
origin: {kind: modelled}
solutions:
  skinny: {kernel: gemm_vector, types: [hhs, bbs], tile_m: 64, tile_n: 8, tile_k: 16, thread_m: 2, thread_n: 1, threads: 256}
