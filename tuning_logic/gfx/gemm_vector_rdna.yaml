# RDNA has the registers for 128 sums a thread, which saves a quarter of the reads of shared memory.
format: 1
targets: ["gfx1???"]
origin: {kind: modelled}
solutions:
  large: {kernel: gemm_vector, types: [sss], tile_m: 128, tile_n: 128, tile_k: 8, thread_m: 8, thread_n: 16, threads: 128, unroll: 2}
