# The GEMM kernels of Hopper. measured.yaml says which of them won where.
format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  repack: {kernel: repack, types: [hhs, qqi]}

  # 16-bit. Several widths, so that some tile fills the last wave.
  half_256_pair: {kernel: gemm_wgmma, types: [hhs, bbs, hss, bss], tile_m: 128, tile_n: 256, tile_k: 64, stages: 4, threads: 384, cluster: 2}
  half_256: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 128, tile_n: 256, tile_k: 64, stages: 4, threads: 384}
  half_192_pair: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 128, tile_n: 192, tile_k: 64, stages: 4, threads: 384, cluster: 2}
  half_128_turns: {kernel: gemm_wgmma, types: [hhs, bbs, hss, bss], tile_m: 128, tile_n: 128, tile_k: 64, stages: 6, threads: 384, ping_pong: 1}
  half_128: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 128, tile_n: 128, tile_k: 64, stages: 6, threads: 384}
  half_64x128: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 64, tile_n: 128, tile_k: 64, stages: 8, threads: 256}
  half_64x64: {kernel: gemm_wgmma, types: [hhs, bbs, hss, bss], tile_m: 64, tile_n: 64, tile_k: 64, stages: 5, threads: 256, blocks_per_unit: 2}
  half_64x32: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 64, tile_n: 32, tile_k: 128, stages: 4, threads: 256, blocks_per_unit: 2}
  half_64x16: {kernel: gemm_wgmma, types: [hhs, bbs, hss, bss], tile_m: 64, tile_n: 16, tile_k: 128, stages: 4, threads: 256, blocks_per_unit: 2}

  int8_256_pair: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 128, tile_n: 256, tile_k: 128, stages: 4, threads: 384, cluster: 2}
  int8_128_turns: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 128, tile_n: 128, tile_k: 128, stages: 6, threads: 384, ping_pong: 1}
  int8_64x128: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 64, tile_n: 128, tile_k: 128, stages: 8, threads: 256}
  int8_64x32: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 64, tile_n: 32, tile_k: 256, stages: 4, threads: 256, blocks_per_unit: 2}

  # FP64 tensor cores.
  single_128: {kernel: gemm_dmma, types: [sss], tile_m: 128, tile_n: 128, tile_k: 32, warp_m: 64, warp_n: 32, stages: 5, threads: 384}
  single_128x64: {kernel: gemm_dmma, types: [sss], tile_m: 128, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 6, threads: 384}
  single_64: {kernel: gemm_dmma, types: [sss], tile_m: 64, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 6, threads: 256, blocks_per_unit: 2}
  double_128: {kernel: gemm_dmma, types: [ddd], tile_m: 128, tile_n: 128, tile_k: 32, warp_m: 64, warp_n: 32, stages: 3, threads: 384}
  double_128x64_twice: {kernel: gemm_dmma, types: [ddd], tile_m: 128, tile_n: 64, tile_k: 16, warp_m: 64, warp_n: 32, stages: 4, threads: 256, blocks_per_unit: 2}
  double_128x64: {kernel: gemm_dmma, types: [ddd], tile_m: 128, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 4, threads: 384}
  double_64: {kernel: gemm_dmma, types: [ddd], tile_m: 64, tile_n: 64, tile_k: 16, warp_m: 32, warp_n: 32, stages: 6, threads: 256, blocks_per_unit: 2}
  double_64x16: {kernel: gemm_dmma, types: [ddd], tile_m: 64, tile_n: 16, tile_k: 16, warp_m: 16, warp_n: 16, stages: 7, threads: 256, blocks_per_unit: 3}
  single_64x16: {kernel: gemm_dmma, types: [sss], tile_m: 64, tile_n: 16, tile_k: 32, warp_m: 16, warp_n: 16, stages: 6, threads: 256, blocks_per_unit: 3}
  real_64x32: {kernel: gemm_dmma, types: [sss, ddd], tile_m: 64, tile_n: 32, tile_k: 32, warp_m: 32, warp_n: 16, stages: 4, threads: 256, blocks_per_unit: 2}
  real_32: {kernel: gemm_dmma, types: [sss, ddd], tile_m: 32, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 256, blocks_per_unit: 3}
  complex_128x64: {kernel: gemm_dmma, types: [ccc, zzz], tile_m: 128, tile_n: 64, tile_k: 16, warp_m: 32, warp_n: 32, stages: 4, threads: 384}
  complex_64x32: {kernel: gemm_dmma, types: [ccc, zzz], tile_m: 64, tile_n: 32, tile_k: 16, warp_m: 16, warp_n: 32, stages: 4, threads: 256, blocks_per_unit: 2}
  complex_32: {kernel: gemm_dmma, types: [ccc, zzz], tile_m: 32, tile_n: 32, tile_k: 16, warp_m: 16, warp_n: 16, stages: 4, threads: 256, blocks_per_unit: 3}
