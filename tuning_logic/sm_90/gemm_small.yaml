# Batches of small products wait for memory, so more blocks with fewer registers can be faster.
format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  double: {kernel: gemm_small, types: [ddd], thread_m: 2, thread_n: 4, shared_kib: 26, threads: 128, blocks_per_unit: 8}
  double_complex: {kernel: gemm_small, types: [zzz], thread_m: 2, thread_n: 2, shared_kib: 26, threads: 128, blocks_per_unit: 8}
  double_complex_large: {kernel: gemm_small, types: [zzz], thread_m: 2, thread_n: 2, shared_kib: 54, threads: 256, blocks_per_unit: 4}

  # Tensor cores, a tile to a warp.
  warp_half_16: {kernel: gemm_warp, types: [hhs, bbs], tile_m: 16, tile_n: 16, tile_k: 32, blocks_per_unit: 10}
  warp_half_16x32: {kernel: gemm_warp, types: [hhs, bbs], tile_m: 16, tile_n: 32, tile_k: 32, blocks_per_unit: 8}
  warp_half_32x16: {kernel: gemm_warp, types: [hhs, bbs], tile_m: 32, tile_n: 16, tile_k: 32, blocks_per_unit: 6}
  warp_half_32: {kernel: gemm_warp, types: [hhs, bbs], tile_m: 32, tile_n: 32, tile_k: 32, prefetches: 1, blocks_per_unit: 5}
  warp_half_32x64: {kernel: gemm_warp, types: [hhs, bbs], tile_m: 32, tile_n: 64, tile_k: 32, prefetches: 1, blocks_per_unit: 4}
  warp_double_16x8: {kernel: gemm_warp, types: [ddd], tile_m: 16, tile_n: 8, tile_k: 16, blocks_per_unit: 8}
  warp_double_16: {kernel: gemm_warp, types: [ddd], tile_m: 16, tile_n: 16, tile_k: 16, blocks_per_unit: 7}
  warp_double_32x16: {kernel: gemm_warp, types: [ddd], tile_m: 32, tile_n: 16, tile_k: 8, prefetches: 1, blocks_per_unit: 6}
  warp_double_48x16: {kernel: gemm_warp, types: [ddd], tile_m: 48, tile_n: 16, tile_k: 8, blocks_per_unit: 4}
  warp_single_16: {kernel: gemm_warp, types: [sss], tile_m: 16, tile_n: 16, tile_k: 16, prefetches: 1, blocks_per_unit: 8}
  warp_single_32x24: {kernel: gemm_warp, types: [sss], tile_m: 32, tile_n: 24, tile_k: 8, blocks_per_unit: 5}
  warp_complex_8: {kernel: gemm_warp, types: [ccc], tile_m: 8, tile_n: 8, tile_k: 16, blocks_per_unit: 8}
  warp_complex_16: {kernel: gemm_warp, types: [ccc], tile_m: 16, tile_n: 16, tile_k: 8, prefetches: 1, blocks_per_unit: 6}
  warp_double_complex_8: {kernel: gemm_warp, types: [zzz], tile_m: 8, tile_n: 8, tile_k: 8, blocks_per_unit: 8}
  warp_double_complex_16x8: {kernel: gemm_warp, types: [zzz], tile_m: 16, tile_n: 8, tile_k: 8, prefetches: 1, blocks_per_unit: 8}
  warp_double_complex_16: {kernel: gemm_warp, types: [zzz], tile_m: 16, tile_n: 16, tile_k: 8, blocks_per_unit: 5}

  # Tensor cores, a product to a block.
  resident_64: {kernel: gemm_resident, types: [hhs, bbs, ddd], threads: 64, blocks_per_unit: 12}
  resident_128: {kernel: gemm_resident, types: [hhs, bbs, ddd], threads: 128, blocks_per_unit: 6}
  resident_256: {kernel: gemm_resident, types: [hhs, bbs, ddd], threads: 256, blocks_per_unit: 3}
