# i8 by dot products, or without them by 24-bit multiplies, which are four times as fast as 32-bit ones.
format: 1
targets: ["gfx8??", "gfx90[02469c]", "gfx10??", "gfx125?"]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_packed, types: [qii], tile_m: 128, tile_n: 64, tile_k: 32, thread_m: 8, thread_n: 4, threads: 256, unroll: 1}
  medium: {kernel: gemm_packed, types: [qii], tile_m: 64, tile_n: 64, tile_k: 32, thread_m: 4, thread_n: 4, threads: 256, unroll: 1}
  skinny: {kernel: gemm_packed, types: [qii], tile_m: 64, tile_n: 8, tile_k: 128, thread_m: 2, thread_n: 2, threads: 128}
  small: {kernel: gemm_packed, types: [qii], tile_m: 32, tile_n: 32, tile_k: 64, thread_m: 2, thread_n: 2, threads: 256}
