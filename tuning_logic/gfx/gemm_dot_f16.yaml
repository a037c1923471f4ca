# f16 with f32 sums, by dot products.
format: 1
targets: [gfx906, "gfx101[12]", "gfx103?"]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_packed, types: [hhs, hss], tile_m: 128, tile_n: 128, tile_k: 16, thread_m: 8, thread_n: 8, threads: 256, unroll: 1, blocks_per_unit: 2}
  medium: {kernel: gemm_packed, types: [hhs], tile_m: 64, tile_n: 64, tile_k: 32, thread_m: 4, thread_n: 4, threads: 256}
  skinny: {kernel: gemm_packed, types: [hhs, hss], tile_m: 64, tile_n: 8, tile_k: 64, thread_m: 2, thread_n: 2, threads: 128}
  small: {kernel: gemm_packed, types: [hhs], tile_m: 32, tile_n: 32, tile_k: 32, thread_m: 2, thread_n: 2, threads: 256}
