# GEMM for every GPU, and all that one without a catalog has. Each kernel serves all four layouts.
format: 1
targets: ["gfx*", "sm_*"]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_vector, types: [sss, hhs], tile_m: 128, tile_n: 128, tile_k: 8, thread_m: 8, thread_n: 8, threads: 256}
  medium: {kernel: gemm_vector, types: [sss, hhs, hss, bbs, bss, qii], tile_m: 64, tile_n: 64, tile_k: 16, thread_m: 4, thread_n: 4, threads: 256}
  medium_wide_types: {kernel: gemm_vector, types: [ddd, ccc, zzz, ssd, sdd, ccz, czz], tile_m: 64, tile_n: 64, tile_k: 8, thread_m: 4, thread_n: 4, threads: 256, unroll: 2}
  small: {kernel: gemm_vector, types: [sss, ddd, ccc, zzz], tile_m: 16, tile_n: 16, tile_k: 16, thread_m: 2, thread_n: 2, threads: 64}
  skinny: {kernel: gemm_vector, types: [sss], tile_m: 64, tile_n: 8, tile_k: 32, thread_m: 2, thread_n: 2, threads: 128}
