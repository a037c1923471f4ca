# The GEMM kernels of Hopper. measured.yaml says which of them won where.
format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  repack: {kernel: repack, types: [hhs, qqi, sss, ddd, ccc, zzz]}
  split: {kernel: split, types: [sss, ccc], blocks_per_unit: 3}

  # 16-bit. A plan takes any width from least_n to tile_n, and the cluster that suits it.
  half_256: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 256, tile_n: 160, least_n: 112, tile_k: 64, ring_kib: 208, staging_kib: 8, threads: 384}
  half_192: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 192, tile_n: 192, least_n: 128, tile_k: 64, ring_kib: 200, staging_kib: 8, threads: 512}
  half_128: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 128, tile_n: 256, least_n: 64, tile_k: 64, ring_kib: 192, threads: 384}
  half_128_wide_output: {kernel: gemm_wgmma, types: [hss, bss], tile_m: 128, tile_n: 256, least_n: 96, tile_k: 64, ring_kib: 192, threads: 384}
  half_128_turns: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 128, tile_n: 160, least_n: 96, tile_k: 64, ring_kib: 192, threads: 384, ping_pong: 1}
  half_64: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 64, tile_n: 160, least_n: 16, tile_k: 64, ring_kib: 208, threads: 256}
  half_64_twice: {kernel: gemm_wgmma, types: [hhs, bbs, hss, bss], tile_m: 64, tile_n: 64, least_n: 16, tile_k: 64, ring_kib: 96, threads: 256, blocks_per_unit: 2}
  half_64_deep: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 64, tile_n: 32, least_n: 16, tile_k: 128, ring_kib: 96, threads: 256, blocks_per_unit: 2}

  int8_128: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 128, tile_n: 256, least_n: 64, tile_k: 128, ring_kib: 192, threads: 384}
  int8_128_turns: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 128, tile_n: 128, least_n: 96, tile_k: 128, ring_kib: 192, threads: 384, ping_pong: 1}
  int8_64_twice: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 64, tile_n: 64, least_n: 16, tile_k: 128, ring_kib: 96, threads: 256, blocks_per_unit: 2}

  # For lines that start on 4 bytes but not on 16, where a repacked copy would not pay.
  half_64_copied: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 64, tile_n: 64, least_n: 16, tile_k: 64, ring_kib: 72, threads: 256, blocks_per_unit: 2, threads_copy: 1}
  half_128_copied: {kernel: gemm_wgmma, types: [hhs, bbs], tile_m: 128, tile_n: 128, least_n: 64, tile_k: 64, ring_kib: 128, threads: 384, threads_copy: 1}
  int8_64_copied: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 64, tile_n: 64, least_n: 16, tile_k: 128, ring_kib: 72, threads: 256, blocks_per_unit: 2, threads_copy: 1}
  int8_128_copied: {kernel: gemm_wgmma, types: [qii], layouts: [TN], tile_m: 128, tile_n: 128, least_n: 32, tile_k: 128, ring_kib: 128, threads: 384, threads_copy: 1}

  # The math modes.
  tf32: {kernel: gemm_wgmma, types: [sss], layouts: [TN], tile_m: 128, tile_n: 256, least_n: 128, tile_k: 32, ring_kib: 192, threads: 384}
  three_pieces: {kernel: gemm_split, types: [sss, ccc]}

  # FP64 tensor cores. They are busiest with three warps to a scheduler, hence 512 threads.
  single_128: {kernel: gemm_dmma, types: [sss], tile_m: 128, tile_n: 128, tile_k: 32, warp_m: 64, warp_n: 32, stages: 5, threads: 384}
  single_128x96: {kernel: gemm_dmma, types: [sss], tile_m: 128, tile_n: 96, tile_k: 32, warp_m: 32, warp_n: 32, stages: 4, threads: 512}
  single_128x64: {kernel: gemm_dmma, types: [sss], tile_m: 128, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 6, threads: 384}
  single_96: {kernel: gemm_dmma, types: [sss], tile_m: 96, tile_n: 96, tile_k: 64, warp_m: 48, warp_n: 16, stages: 4, threads: 512}
  single_96x64: {kernel: gemm_dmma, types: [sss], tile_m: 96, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 16, stages: 5, threads: 512}
  single_64: {kernel: gemm_dmma, types: [sss], tile_m: 64, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 6, threads: 256, blocks_per_unit: 2}
  single_64x32: {kernel: gemm_dmma, types: [sss], tile_m: 64, tile_n: 32, tile_k: 32, warp_m: 32, warp_n: 16, stages: 4, threads: 256, blocks_per_unit: 2}
  single_64x16: {kernel: gemm_dmma, types: [sss], tile_m: 64, tile_n: 16, tile_k: 32, warp_m: 16, warp_n: 16, stages: 6, threads: 256, blocks_per_unit: 3}
  double_128: {kernel: gemm_dmma, types: [ddd], tile_m: 128, tile_n: 128, tile_k: 32, warp_m: 64, warp_n: 32, stages: 3, threads: 384}
  double_128_staged: {kernel: gemm_dmma, types: [ddd], tile_m: 128, tile_n: 128, tile_k: 16, warp_m: 64, warp_n: 32, stages: 3, threads: 384, staged: 1}
  double_128x64_staged: {kernel: gemm_dmma, types: [ddd], tile_m: 128, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 3, threads: 384, staged: 1}
  double_96: {kernel: gemm_dmma, types: [ddd], tile_m: 96, tile_n: 96, tile_k: 48, warp_m: 48, warp_n: 16, stages: 3, threads: 512}
  double_96_staged: {kernel: gemm_dmma, types: [ddd], tile_m: 96, tile_n: 96, tile_k: 32, warp_m: 48, warp_n: 16, stages: 3, threads: 512, staged: 1}
  double_96x64_staged: {kernel: gemm_dmma, types: [ddd], tile_m: 96, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 16, stages: 4, threads: 512, staged: 1}
  double_64: {kernel: gemm_dmma, types: [ddd], tile_m: 64, tile_n: 64, tile_k: 16, warp_m: 32, warp_n: 32, stages: 6, threads: 256, blocks_per_unit: 2}
  double_64_deep: {kernel: gemm_dmma, types: [ddd], tile_m: 64, tile_n: 64, tile_k: 64, warp_m: 16, warp_n: 16, stages: 3, threads: 640}
  double_64x32: {kernel: gemm_dmma, types: [ddd], tile_m: 64, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 384, blocks_per_unit: 2}
  double_64x16: {kernel: gemm_dmma, types: [ddd], tile_m: 64, tile_n: 16, tile_k: 16, warp_m: 16, warp_n: 16, stages: 7, threads: 256, blocks_per_unit: 3}
  real_96x128: {kernel: gemm_dmma, types: [sss, ddd], tile_m: 96, tile_n: 128, tile_k: 32, warp_m: 32, warp_n: 32, stages: 4, threads: 512}
  real_64x96: {kernel: gemm_dmma, types: [sss, ddd], tile_m: 64, tile_n: 96, tile_k: 32, warp_m: 32, warp_n: 16, stages: 5, threads: 512}
  real_64x48: {kernel: gemm_dmma, types: [sss, ddd], tile_m: 64, tile_n: 48, tile_k: 64, warp_m: 16, warp_n: 16, stages: 4, threads: 512}
  real_32: {kernel: gemm_dmma, types: [sss, ddd], tile_m: 32, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 256, blocks_per_unit: 3}
  single_complex_96x64: {kernel: gemm_dmma, types: [ccc], tile_m: 96, tile_n: 64, tile_k: 48, warp_m: 32, warp_n: 16, stages: 3, threads: 512}
  single_complex_64x96: {kernel: gemm_dmma, types: [ccc], tile_m: 64, tile_n: 96, tile_k: 32, warp_m: 16, warp_n: 32, stages: 5, threads: 512}
  single_complex_64: {kernel: gemm_dmma, types: [ccc], tile_m: 64, tile_n: 64, tile_k: 32, warp_m: 16, warp_n: 32, stages: 6, threads: 384}
  single_complex_64x48: {kernel: gemm_dmma, types: [ccc], tile_m: 64, tile_n: 48, tile_k: 32, warp_m: 16, warp_n: 16, stages: 6, threads: 512}
  single_complex_64x32: {kernel: gemm_dmma, types: [ccc], tile_m: 64, tile_n: 32, tile_k: 16, warp_m: 16, warp_n: 32, stages: 4, threads: 256, blocks_per_unit: 2}
  complex_128x48: {kernel: gemm_dmma, types: [zzz], tile_m: 128, tile_n: 48, tile_k: 16, warp_m: 16, warp_n: 48, stages: 5, threads: 384}
  complex_96x32: {kernel: gemm_dmma, types: [zzz], tile_m: 96, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 3, threads: 512}
  complex_64x96: {kernel: gemm_dmma, types: [zzz], tile_m: 64, tile_n: 96, tile_k: 16, warp_m: 16, warp_n: 48, stages: 5, threads: 384}
  complex_64: {kernel: gemm_dmma, types: [zzz], tile_m: 64, tile_n: 64, tile_k: 32, warp_m: 16, warp_n: 32, stages: 3, threads: 384}
  complex_64x48: {kernel: gemm_dmma, types: [zzz], tile_m: 64, tile_n: 48, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 512}
  complex_64x32: {kernel: gemm_dmma, types: [zzz], tile_m: 64, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 384}
  complex_48x64: {kernel: gemm_dmma, types: [zzz], tile_m: 48, tile_n: 64, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 512}
  complex_32x96: {kernel: gemm_dmma, types: [zzz], tile_m: 32, tile_n: 96, tile_k: 32, warp_m: 16, warp_n: 16, stages: 3, threads: 512}
  complex_32x64: {kernel: gemm_dmma, types: [zzz], tile_m: 32, tile_n: 64, tile_k: 16, warp_m: 16, warp_n: 32, stages: 4, threads: 256, blocks_per_unit: 2}
  complex_32: {kernel: gemm_dmma, types: [ccc, zzz], tile_m: 32, tile_n: 32, tile_k: 16, warp_m: 16, warp_n: 16, stages: 4, threads: 256, blocks_per_unit: 3}
