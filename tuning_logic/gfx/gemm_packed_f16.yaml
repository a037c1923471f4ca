# Packed f16 arithmetic, for callers that ask for f16 sums on a GPU with no dot products.
format: 1
targets: ["gfx90[0249c]", "gfx101[03]"]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_packed, types: [hhh], tile_m: 128, tile_n: 64, tile_k: 32, thread_m: 8, thread_n: 4, threads: 256, unroll: 1, blocks_per_unit: 2}
  skinny: {kernel: gemm_packed, types: [hhh], tile_m: 64, tile_n: 8, tile_k: 64, thread_m: 2, thread_n: 2, threads: 128}
  small: {kernel: gemm_packed, types: [hhh], tile_m: 32, tile_n: 32, tile_k: 32, thread_m: 2, thread_n: 2, threads: 256}
