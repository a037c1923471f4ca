# Tiles that the generic logic lacks, for GPUs that have no matrix cores.
format: 1
targets: ["gfx8??", "gfx90[02469c]", "gfx10??", "gfx125?"]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_vector, types: [bbs], tile_m: 128, tile_n: 128, tile_k: 8, thread_m: 8, thread_n: 8, threads: 256}
  small: {kernel: gemm_vector, types: [sss, hhs], tile_m: 32, tile_n: 32, tile_k: 16, thread_m: 4, thread_n: 4, threads: 64}
