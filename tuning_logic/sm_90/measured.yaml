# Written by anyblas-tune.
format: 1
targets: [sm_90]
origin: {kind: measured, device: NVIDIA H100 80GB HBM3, date: 2026-12-27}
solutions:
  asum_ddd_256_4_4: {kernel: asum, types: ddd, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  asum_sss_256_4_4: {kernel: asum, types: sss, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  dot_ddd_256_2_4: {kernel: dot, types: ddd, layouts: any, threads: 256, accesses: 2, blocks_per_unit: 4}
  dot_sss_256_2_4: {kernel: dot, types: sss, layouts: any, threads: 256, accesses: 2, blocks_per_unit: 4}
  extreme_dld_256_4_4: {kernel: extreme, types: dld, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  extreme_sls_256_4_4: {kernel: extreme, types: sls, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  gemm_dmma_ccc_64_48_32_16_16_6_512_0_1: {kernel: gemm_dmma, types: ccc, layouts: any, tile_m: 64, tile_n: 48, tile_k: 32, warp_m: 16, warp_n: 16, stages: 6, threads: 512, staged: 0, blocks_per_unit: 1}
  gemm_dmma_ddd_128_128_32_64_32_3_384_0_1: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 128, tile_n: 128, tile_k: 32, warp_m: 64, warp_n: 32, stages: 3, threads: 384, staged: 0, blocks_per_unit: 1}
  gemm_dmma_ddd_128_64_32_32_32_3_384_1_1: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 128, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 3, threads: 384, staged: 1, blocks_per_unit: 1}
  gemm_dmma_ddd_32_32_32_16_16_4_256_0_3: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 32, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 256, staged: 0, blocks_per_unit: 3}
  gemm_dmma_ddd_64_32_32_16_16_4_384_0_2: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 64, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 384, staged: 0, blocks_per_unit: 2}
  gemm_dmma_ddd_64_64_16_32_32_6_256_0_2: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 64, tile_n: 64, tile_k: 16, warp_m: 32, warp_n: 32, stages: 6, threads: 256, staged: 0, blocks_per_unit: 2}
  gemm_dmma_ddd_64_64_64_16_16_3_640_0_1: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 64, tile_n: 64, tile_k: 64, warp_m: 16, warp_n: 16, stages: 3, threads: 640, staged: 0, blocks_per_unit: 1}
  gemm_dmma_ddd_64_96_32_32_16_5_512_0_1: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 64, tile_n: 96, tile_k: 32, warp_m: 32, warp_n: 16, stages: 5, threads: 512, staged: 0, blocks_per_unit: 1}
  gemm_dmma_ddd_96_96_32_48_16_3_512_1_1: {kernel: gemm_dmma, types: ddd, layouts: any, tile_m: 96, tile_n: 96, tile_k: 32, warp_m: 48, warp_n: 16, stages: 3, threads: 512, staged: 1, blocks_per_unit: 1}
  gemm_dmma_sss_128_64_32_32_32_6_384_0_1: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 128, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 32, stages: 6, threads: 384, staged: 0, blocks_per_unit: 1}
  gemm_dmma_sss_128_96_32_32_32_4_512_0_1: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 128, tile_n: 96, tile_k: 32, warp_m: 32, warp_n: 32, stages: 4, threads: 512, staged: 0, blocks_per_unit: 1}
  gemm_dmma_sss_32_32_32_16_16_4_256_0_3: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 32, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 256, staged: 0, blocks_per_unit: 3}
  gemm_dmma_sss_64_16_32_16_16_6_256_0_3: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 64, tile_n: 16, tile_k: 32, warp_m: 16, warp_n: 16, stages: 6, threads: 256, staged: 0, blocks_per_unit: 3}
  gemm_dmma_sss_64_32_32_32_16_4_256_0_2: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 64, tile_n: 32, tile_k: 32, warp_m: 32, warp_n: 16, stages: 4, threads: 256, staged: 0, blocks_per_unit: 2}
  gemm_dmma_sss_64_96_32_32_16_5_512_0_1: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 64, tile_n: 96, tile_k: 32, warp_m: 32, warp_n: 16, stages: 5, threads: 512, staged: 0, blocks_per_unit: 1}
  gemm_dmma_sss_96_128_32_32_32_4_512_0_1: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 96, tile_n: 128, tile_k: 32, warp_m: 32, warp_n: 32, stages: 4, threads: 512, staged: 0, blocks_per_unit: 1}
  gemm_dmma_sss_96_64_32_32_16_5_512_0_1: {kernel: gemm_dmma, types: sss, layouts: any, tile_m: 96, tile_n: 64, tile_k: 32, warp_m: 32, warp_n: 16, stages: 5, threads: 512, staged: 0, blocks_per_unit: 1}
  gemm_dmma_zzz_48_64_32_16_16_4_512_0_1: {kernel: gemm_dmma, types: zzz, layouts: any, tile_m: 48, tile_n: 64, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 512, staged: 0, blocks_per_unit: 1}
  gemm_dmma_zzz_64_32_32_16_16_4_384_0_1: {kernel: gemm_dmma, types: zzz, layouts: any, tile_m: 64, tile_n: 32, tile_k: 32, warp_m: 16, warp_n: 16, stages: 4, threads: 384, staged: 0, blocks_per_unit: 1}
  gemm_vector_ccc_16_16_16_2_2_64_4_1: {kernel: gemm_vector, types: ccc, layouts: any, tile_m: 16, tile_n: 16, tile_k: 16, thread_m: 2, thread_n: 2, threads: 64, unroll: 4, blocks_per_unit: 1}
  gemm_vector_ddd_16_16_16_2_2_64_4_1: {kernel: gemm_vector, types: ddd, layouts: any, tile_m: 16, tile_n: 16, tile_k: 16, thread_m: 2, thread_n: 2, threads: 64, unroll: 4, blocks_per_unit: 1}
  gemm_vector_qii_64_64_16_4_4_256_4_1: {kernel: gemm_vector, types: qii, layouts: any, tile_m: 64, tile_n: 64, tile_k: 16, thread_m: 4, thread_n: 4, threads: 256, unroll: 4, blocks_per_unit: 1}
  gemm_vector_sss_64_8_32_2_2_128_4_1: {kernel: gemm_vector, types: sss, layouts: any, tile_m: 64, tile_n: 8, tile_k: 32, thread_m: 2, thread_n: 2, threads: 128, unroll: 4, blocks_per_unit: 1}
  gemm_vector_zzz_16_16_16_2_2_64_4_1: {kernel: gemm_vector, types: zzz, layouts: any, tile_m: 16, tile_n: 16, tile_k: 16, thread_m: 2, thread_n: 2, threads: 64, unroll: 4, blocks_per_unit: 1}
  gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1: {kernel: gemm_wgmma, types: qii, layouts: TN, tile_m: 128, tile_n: 256, least_n: 64, tile_k: 128, ring_kib: 192, staging_kib: 16, threads: 384, ping_pong: 0, threads_copy: 0, blocks_per_unit: 1}
  matrix_map_flat_ddd_256_1: {kernel: matrix_map_flat, types: ddd, layouts: any, threads: 256, blocks_per_unit: 1}
  matrix_map_flat_sss_256_1: {kernel: matrix_map_flat, types: sss, layouts: any, threads: 256, blocks_per_unit: 1}
  matrix_map_tiled_ddd_32_128_6: {kernel: matrix_map_tiled, types: ddd, layouts: any, tile: 32, threads: 128, blocks_per_unit: 6}
  matrix_map_tiled_sss_64_256_3: {kernel: matrix_map_tiled, types: sss, layouts: any, tile: 64, threads: 256, blocks_per_unit: 3}
  matvec_ddd_N_256_2: {kernel: matvec, types: ddd, layouts: N, threads: 256, blocks_per_unit: 2}
  matvec_sss_N_256_2: {kernel: matvec, types: sss, layouts: N, threads: 256, blocks_per_unit: 2}
  matvec_sss_S_256_2: {kernel: matvec, types: sss, layouts: S, threads: 256, blocks_per_unit: 2}
  matvec_symmetric_ddd_S_256_2: {kernel: matvec_symmetric, types: ddd, layouts: S, threads: 256, blocks_per_unit: 2}
  matvec_symmetric_sss_S_256_2: {kernel: matvec_symmetric, types: sss, layouts: S, threads: 256, blocks_per_unit: 2}
  nrm2_ddd_256_4_4: {kernel: nrm2, types: ddd, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  nrm2_sss_256_4_4: {kernel: nrm2, types: sss, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  solve_ddd_256_1: {kernel: solve, types: ddd, layouts: any, threads: 256, blocks_per_unit: 1}
  solve_small_ddd_256_1: {kernel: solve_small, types: ddd, layouts: any, threads: 256, blocks_per_unit: 1}
  solve_small_sss_256_1: {kernel: solve_small, types: sss, layouts: any, threads: 256, blocks_per_unit: 1}
  solve_sss_256_1: {kernel: solve, types: sss, layouts: any, threads: 256, blocks_per_unit: 1}
sizes:
  - {types: sss, n: 32768, solution: asum_sss_256_4_4, split: 8, gflops: 13.9}
  - {types: sss, n: 90112, solution: asum_sss_256_4_4, split: 22, gflops: 41.5}
  - {types: sss, n: 247808, solution: asum_sss_256_4_4, split: 61, gflops: 108}
  - {types: sss, n: 681472, solution: asum_sss_256_4_4, split: 167, gflops: 307}
  - {types: sss, n: 5153632, solution: asum_sss_256_4_4, split: 528, gflops: 1034}
  - {types: sss, n: 14172488, solution: asum_sss_256_4_4, split: 528, gflops: 1332}
  - {types: ddd, n: 32768, solution: asum_ddd_256_4_4, split: 16, gflops: 19.4}
  - {types: ddd, n: 90112, solution: asum_ddd_256_4_4, split: 44, gflops: 48.7}
  - {types: ddd, n: 247808, solution: asum_ddd_256_4_4, split: 121, gflops: 108}
  - {types: ddd, n: 681472, solution: asum_ddd_256_4_4, split: 333, gflops: 265}
  - {types: ddd, n: 5153632, solution: asum_ddd_256_4_4, split: 528, gflops: 624}
  - {types: ddd, n: 14172488, solution: asum_ddd_256_4_4, split: 528, gflops: 727}
  - {types: sss, n: 32768, solution: dot_sss_256_2_4, split: 16, gflops: 14.3}
  - {types: sss, n: 90112, solution: dot_sss_256_2_4, split: 44, gflops: 50.1}
  - {types: sss, n: 247808, solution: dot_sss_256_2_4, split: 121, gflops: 113}
  - {types: sss, n: 681472, solution: dot_sss_256_2_4, split: 333, gflops: 262}
  - {types: sss, n: 1874048, solution: dot_sss_256_2_4, split: 528, gflops: 460}
  - {types: sss, n: 5153632, solution: dot_sss_256_2_4, split: 528, gflops: 625}
  - {types: sss, n: 14172488, solution: dot_sss_256_2_4, split: 528, gflops: 725}
  - {types: ddd, n: 32768, solution: dot_ddd_256_2_4, split: 32, gflops: 14.3}
  - {types: ddd, n: 90112, solution: dot_ddd_256_2_4, split: 88, gflops: 48.1}
  - {types: ddd, n: 247808, solution: dot_ddd_256_2_4, split: 242, gflops: 105}
  - {types: ddd, n: 5153632, solution: dot_ddd_256_2_4, split: 528, gflops: 349}
  - {types: ddd, n: 14172488, solution: dot_ddd_256_2_4, split: 528, gflops: 380}
  - {types: sls, n: 32768, solution: extreme_sls_256_4_4, split: 8}
  - {types: sls, n: 90112, solution: extreme_sls_256_4_4, split: 22}
  - {types: sls, n: 247808, solution: extreme_sls_256_4_4, split: 61}
  - {types: sls, n: 681472, solution: extreme_sls_256_4_4, split: 167}
  - {types: sls, n: 1874048, solution: extreme_sls_256_4_4, split: 264}
  - {types: sls, n: 5153632, solution: extreme_sls_256_4_4, split: 264}
  - {types: sls, n: 14172488, solution: extreme_sls_256_4_4, split: 528}
  - {types: dld, n: 32768, solution: extreme_dld_256_4_4, split: 16}
  - {types: dld, n: 90112, solution: extreme_dld_256_4_4, split: 44}
  - {types: dld, n: 247808, solution: extreme_dld_256_4_4, split: 121}
  - {types: dld, n: 681472, solution: extreme_dld_256_4_4, split: 333}
  - {types: dld, n: 1874048, solution: extreme_dld_256_4_4, split: 264}
  - {types: dld, n: 5153632, solution: extreme_dld_256_4_4, split: 528}
  - {types: dld, n: 14172488, solution: extreme_dld_256_4_4, split: 528}
  - {types: sss, layout: NN, m: 768, n: 768, k: 768, solution: gemm_dmma_sss_96_64_32_32_16_5_512_0_1, split: 2, gflops: 41368}
  - {types: sss, layout: NN, m: 1024, n: 8, k: 1024, solution: gemm_dmma_sss_32_32_32_16_16_4_256_0_3, split: 4, gflops: 2621}
  - {types: sss, layout: NN, m: 1024, n: 128, k: 1024, solution: gemm_dmma_sss_64_32_32_32_16_4_256_0_2, split: 4, gflops: 27391}
  - {types: sss, layout: NN, m: 2048, n: 2048, k: 2048, solution: gemm_dmma_sss_64_96_32_32_16_5_512_0_1, split: 3, gflops: 56476}
  - {types: sss, layout: NN, m: 4096, n: 128, k: 1024, solution: gemm_dmma_sss_64_32_32_32_16_4_256_0_2, gflops: 44739}
  - {types: sss, layout: NN, m: 4096, n: 512, k: 1024, solution: gemm_dmma_sss_128_64_32_32_32_6_384_0_1, gflops: 55064}
  - {types: sss, layout: NN, m: 4096, n: 4096, k: 64, solution: gemm_dmma_sss_128_96_32_32_32_4_512_0_1, gflops: 39188}
  - {types: sss, layout: NN, m: 4096, n: 4096, k: 1024, solution: gemm_dmma_sss_96_128_32_32_32_4_512_0_1, split: 3, gflops: 61390}
  - {types: sss, layout: NN, m: 64, n: 64, k: 64, batch: 4096, solution: gemm_dmma_sss_64_32_32_32_16_4_256_0_2, gflops: 27426}
  - {types: sss, layout: NT, m: 256, n: 256, k: 1024, traits: [triangular], solution: gemm_dmma_sss_32_32_32_16_16_4_256_0_3, split: 6, gflops: 10168}
  - {types: sss, layout: NT, m: 4096, n: 4096, k: 64, traits: [reads_c], solution: gemm_dmma_sss_128_96_32_32_32_4_512_0_1, gflops: 32100}
  - {types: sss, layout: TN, m: 64, n: 64, k: 8192, solution: gemm_dmma_sss_64_16_32_16_16_6_256_0_3, split: 64, gflops: 7895}
  - {types: sss, layout: TN, m: 64, n: 64, k: 524288, solution: gemm_dmma_sss_64_32_32_32_16_4_256_0_2, split: 132, gflops: 40290}
  - {types: sss, layout: TN, m: 256, n: 256, k: 1024, traits: [triangular], solution: gemm_dmma_sss_32_32_32_16_16_4_256_0_3, split: 6, gflops: 9452}
  - {types: ddd, layout: NN, m: 512, n: 32, k: 512, traits: [reads_c], solution: gemm_dmma_ddd_32_32_32_16_16_4_256_0_3, split: 4, gflops: 2796}
  - {types: ddd, layout: NN, m: 642, n: 642, k: 642, traits: [a_straddles, b_straddles], solution: gemm_dmma_ddd_64_64_16_32_32_6_256_0_2, gflops: 26864}
  - {types: ddd, layout: NN, m: 768, n: 768, k: 768, solution: gemm_dmma_ddd_64_64_16_32_32_6_256_0_2, split: 8, gflops: 39911}
  - {types: ddd, layout: NN, m: 1024, n: 1024, k: 256, solution: gemm_dmma_ddd_64_64_16_32_32_6_256_0_2, gflops: 40065}
  - {types: ddd, layout: NN, m: 2048, n: 2048, k: 64, solution: gemm_dmma_ddd_128_64_32_32_32_3_384_1_1, gflops: 28864}
  - {types: ddd, layout: NN, m: 2048, n: 2048, k: 256, solution: gemm_dmma_ddd_128_64_32_32_32_3_384_1_1, gflops: 45985}
  - {types: ddd, layout: NN, m: 4096, n: 4096, k: 64, solution: gemm_dmma_ddd_128_64_32_32_32_3_384_1_1, gflops: 34415}
  - {types: ddd, layout: NT, m: 256, n: 256, k: 1024, traits: [triangular], solution: gemm_dmma_ddd_64_32_32_16_16_4_384_0_2, split: 5, gflops: 8715}
  - {types: ddd, layout: NT, m: 1024, n: 1024, k: 64, traits: [reads_c], solution: gemm_dmma_ddd_128_64_32_32_32_3_384_1_1, gflops: 13837}
  - {types: ddd, layout: NT, m: 2048, n: 2048, k: 64, traits: [reads_c], solution: gemm_dmma_ddd_64_32_32_16_16_4_384_0_2, gflops: 17602}
  - {types: ddd, layout: NT, m: 2048, n: 2048, k: 256, traits: [reads_c], solution: gemm_dmma_ddd_128_64_32_32_32_3_384_1_1, gflops: 43296}
  - {types: ddd, layout: NT, m: 2048, n: 2048, k: 1024, traits: [triangular], solution: gemm_dmma_ddd_128_64_32_32_32_3_384_1_1, split: 16, gflops: 48367}
  - {types: ddd, layout: NT, m: 4096, n: 4096, k: 64, traits: [reads_c], solution: gemm_dmma_ddd_64_96_32_32_16_5_512_0_1, gflops: 19866}
  - {types: ddd, layout: NT, m: 4096, n: 4096, k: 256, traits: [reads_c], solution: gemm_dmma_ddd_128_64_32_32_32_3_384_1_1, gflops: 43782}
  - {types: ddd, layout: NT, m: 4096, n: 4096, k: 1024, traits: [reads_c], solution: gemm_dmma_ddd_96_96_32_48_16_3_512_1_1, split: 16, gflops: 52021}
  - {types: ddd, layout: TN, m: 16, n: 16, k: 8192, solution: gemm_dmma_ddd_64_64_16_32_32_6_256_0_2, split: 128, gflops: 559}
  - {types: ddd, layout: TN, m: 32, n: 32, k: 65536, solution: gemm_dmma_ddd_32_32_32_16_16_4_256_0_3, split: 128, gflops: 6745}
  - {types: ddd, layout: TN, m: 32, n: 32, k: 65536, traits: [triangular], solution: gemm_dmma_ddd_32_32_32_16_16_4_256_0_3, split: 128, gflops: 4415}
  - {types: ddd, layout: TN, m: 256, n: 256, k: 1024, traits: [triangular], solution: gemm_dmma_ddd_32_32_32_16_16_4_256_0_3, split: 6, gflops: 8715}
  - {types: ddd, layout: TN, m: 512, n: 512, k: 1024, traits: [triangular], solution: gemm_dmma_ddd_64_32_32_16_16_4_384_0_2, split: 4, gflops: 21475}
  - {types: ddd, layout: TN, m: 1024, n: 1024, k: 1024, traits: [triangular], solution: gemm_dmma_ddd_64_64_64_16_16_3_640_0_1, split: 8, gflops: 38348}
  - {types: ddd, layout: TN, m: 2048, n: 2048, k: 1024, traits: [triangular], solution: gemm_dmma_ddd_128_128_32_64_32_3_384_0_1, split: 16, gflops: 47042}
  - {types: ccc, layout: NT, m: 512, n: 512, k: 512, solution: gemm_dmma_ccc_64_48_32_16_16_6_512_0_1, split: 2, gflops: 42440}
  - {types: zzz, layout: NN, m: 1281, n: 1281, k: 1281, traits: [a_straddles, b_straddles], solution: gemm_dmma_zzz_48_64_32_16_16_4_512_0_1, split: 3, gflops: 49417}
  - {types: zzz, layout: NT, m: 256, n: 256, k: 256, solution: gemm_dmma_zzz_64_32_32_16_16_4_384_0_1, split: 4, gflops: 15427}
  - {types: sss, layout: NN, m: 64, n: 64, k: 64, solution: gemm_vector_sss_64_8_32_2_2_128_4_1, gflops: 137}
  - {types: sss, layout: NN, m: 96, n: 96, k: 96, solution: gemm_vector_sss_64_8_32_2_2_128_4_1, gflops: 453}
  - {types: sss, layout: NT, m: 64, n: 64, k: 64, solution: gemm_vector_sss_64_8_32_2_2_128_4_1, gflops: 137}
  - {types: sss, layout: NT, m: 128, n: 128, k: 128, solution: gemm_vector_sss_64_8_32_2_2_128_4_1, gflops: 976}
  - {types: ddd, layout: NN, m: 64, n: 64, k: 64, solution: gemm_vector_ddd_16_16_16_2_2_64_4_1, gflops: 135}
  - {types: ddd, layout: NT, m: 64, n: 64, k: 64, solution: gemm_vector_ddd_16_16_16_2_2_64_4_1, gflops: 132}
  - {types: ccc, layout: NN, m: 64, n: 64, k: 64, solution: gemm_vector_ccc_16_16_16_2_2_64_4_1, gflops: 501}
  - {types: ccc, layout: NN, m: 96, n: 96, k: 96, solution: gemm_vector_ccc_16_16_16_2_2_64_4_1, split: 3, gflops: 1490}
  - {types: ccc, layout: NN, m: 128, n: 128, k: 128, solution: gemm_vector_ccc_16_16_16_2_2_64_4_1, split: 4, gflops: 3506}
  - {types: ccc, layout: NT, m: 64, n: 64, k: 64, solution: gemm_vector_ccc_16_16_16_2_2_64_4_1, gflops: 500}
  - {types: zzz, layout: NN, m: 128, n: 128, k: 128, solution: gemm_vector_zzz_16_16_16_2_2_64_4_1, split: 4, gflops: 3016}
  - {types: zzz, layout: NT, m: 128, n: 128, k: 128, solution: gemm_vector_zzz_16_16_16_2_2_64_4_1, split: 4, gflops: 3078}
  - {types: qii, layout: NT, m: 128, n: 128, k: 128, solution: gemm_vector_qii_64_64_16_4_4_256_4_1, split: 4, gflops: 754}
  - {types: qii, layout: NT, m: 256, n: 256, k: 256, solution: gemm_vector_qii_64_64_16_4_4_256_4_1, split: 8, gflops: 5359}
  - {types: qii, layout: TN, m: 16, n: 16, k: 8192, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 16, gflops: 695}
  - {types: qii, layout: TN, m: 16, n: 16, k: 65536, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 64, gflops: 4673}
  - {types: qii, layout: TN, m: 16, n: 16, k: 524288, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 128, gflops: 19905}
  - {types: qii, layout: TN, m: 32, n: 32, k: 8192, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 16, gflops: 2678}
  - {types: qii, layout: TN, m: 32, n: 32, k: 65536, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 64, gflops: 18268}
  - {types: qii, layout: TN, m: 32, n: 32, k: 524288, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 128, gflops: 57575}
  - {types: qii, layout: TN, m: 64, n: 64, k: 8192, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 16, gflops: 10460}
  - {types: qii, layout: TN, m: 64, n: 64, k: 65536, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 64, gflops: 64782}
  - {types: qii, layout: TN, m: 128, n: 128, k: 8192, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 16, gflops: 41473}
  - {types: qii, layout: TN, m: 256, n: 256, k: 8192, solution: gemm_wgmma_qii_TN_128_256_64_128_192_16_384_0_0_1, split: 8, gflops: 143794}
  - {types: sss, m: 256, n: 256, solution: matrix_map_flat_sss_256_1, gflops: 42.9}
  - {types: sss, m: 512, n: 512, solution: matrix_map_tiled_sss_64_256_3, gflops: 220}
  - {types: sss, m: 1024, n: 1024, solution: matrix_map_tiled_sss_64_256_3, gflops: 537}
  - {types: sss, m: 2048, n: 2048, solution: matrix_map_tiled_sss_64_256_3, gflops: 866}
  - {types: sss, m: 4096, n: 4096, solution: matrix_map_tiled_sss_64_256_3, gflops: 1053}
  - {types: sss, m: 8192, n: 8192, solution: matrix_map_tiled_sss_64_256_3, gflops: 1108}
  - {types: ddd, m: 256, n: 256, solution: matrix_map_flat_ddd_256_1, gflops: 53.5}
  - {types: ddd, m: 512, n: 512, solution: matrix_map_tiled_ddd_32_128_6, gflops: 193}
  - {types: ddd, m: 1024, n: 1024, solution: matrix_map_tiled_ddd_32_128_6, gflops: 336}
  - {types: ddd, m: 2048, n: 2048, solution: matrix_map_tiled_ddd_32_128_6, gflops: 499}
  - {types: ddd, m: 4096, n: 4096, solution: matrix_map_tiled_ddd_32_128_6, gflops: 552}
  - {types: sss, layout: N, m: 256, n: 256, k: 255, traits: [triangular], solution: matvec_sss_N_256_2}
  - {types: sss, layout: N, m: 512, n: 512, k: 511, traits: [triangular], solution: matvec_sss_N_256_2}
  - {types: sss, layout: S, m: 256, n: 256, k: 255, traits: [triangular], solution: matvec_sss_S_256_2, gflops: 22.6}
  - {types: sss, layout: S, m: 256, n: 256, k: 255, traits: [a_unaligned, triangular], solution: matvec_sss_S_256_2, gflops: 24.2}
  - {types: sss, layout: S, m: 512, n: 512, k: 511, traits: [triangular], solution: matvec_sss_S_256_2, gflops: 80.5}
  - {types: sss, layout: S, m: 512, n: 512, k: 511, traits: [a_unaligned, triangular], solution: matvec_sss_S_256_2, gflops: 85.4}
  - {types: sss, layout: S, m: 1024, n: 1024, k: 1023, traits: [triangular], solution: matvec_symmetric_sss_S_256_2, split: 2, gflops: 293}
  - {types: sss, layout: S, m: 1024, n: 1024, k: 1023, traits: [a_unaligned, triangular], solution: matvec_symmetric_sss_S_256_2, split: 2, gflops: 292}
  - {types: sss, layout: S, m: 2048, n: 2048, k: 2047, traits: [triangular], solution: matvec_symmetric_sss_S_256_2, split: 2, gflops: 862}
  - {types: sss, layout: S, m: 2048, n: 2048, k: 2047, traits: [a_unaligned, triangular], solution: matvec_symmetric_sss_S_256_2, split: 2, gflops: 877}
  - {types: sss, layout: S, m: 4096, n: 4096, k: 4095, traits: [triangular], solution: matvec_symmetric_sss_S_256_2, gflops: 1766}
  - {types: sss, layout: S, m: 4096, n: 4096, k: 4095, traits: [a_unaligned, triangular], solution: matvec_symmetric_sss_S_256_2, gflops: 1711}
  - {types: sss, layout: S, m: 8192, n: 8192, k: 8191, traits: [triangular], solution: matvec_symmetric_sss_S_256_2, gflops: 2391}
  - {types: sss, layout: S, m: 8192, n: 8192, k: 8191, traits: [a_unaligned, triangular], solution: matvec_symmetric_sss_S_256_2, gflops: 2298}
  - {types: ddd, layout: N, m: 256, n: 256, k: 255, traits: [triangular], solution: matvec_ddd_N_256_2}
  - {types: ddd, layout: S, m: 256, n: 256, k: 255, traits: [triangular], solution: matvec_symmetric_ddd_S_256_2, split: 4, gflops: 17.2}
  - {types: ddd, layout: S, m: 256, n: 256, k: 255, traits: [a_unaligned, triangular], solution: matvec_symmetric_ddd_S_256_2, split: 4, gflops: 24.1}
  - {types: ddd, layout: S, m: 512, n: 512, k: 511, traits: [triangular], solution: matvec_symmetric_ddd_S_256_2, split: 4, gflops: 90.6}
  - {types: ddd, layout: S, m: 512, n: 512, k: 511, traits: [a_unaligned, triangular], solution: matvec_symmetric_ddd_S_256_2, split: 4, gflops: 91}
  - {types: ddd, layout: S, m: 1024, n: 1024, k: 1023, traits: [triangular], solution: matvec_symmetric_ddd_S_256_2, split: 4, gflops: 282}
  - {types: ddd, layout: S, m: 1024, n: 1024, k: 1023, traits: [a_unaligned, triangular], solution: matvec_symmetric_ddd_S_256_2, split: 4, gflops: 295}
  - {types: ddd, layout: S, m: 2048, n: 2048, k: 2047, traits: [triangular], solution: matvec_symmetric_ddd_S_256_2, split: 2, gflops: 687}
  - {types: ddd, layout: S, m: 2048, n: 2048, k: 2047, traits: [a_unaligned, triangular], solution: matvec_symmetric_ddd_S_256_2, split: 2, gflops: 705}
  - {types: ddd, layout: S, m: 4096, n: 4096, k: 4095, traits: [triangular], solution: matvec_symmetric_ddd_S_256_2, gflops: 1088}
  - {types: ddd, layout: S, m: 4096, n: 4096, k: 4095, traits: [a_unaligned, triangular], solution: matvec_symmetric_ddd_S_256_2, gflops: 1084}
  - {types: ddd, layout: S, m: 8192, n: 8192, k: 8191, traits: [triangular], solution: matvec_symmetric_ddd_S_256_2, gflops: 1346}
  - {types: ddd, layout: S, m: 8192, n: 8192, k: 8191, traits: [a_unaligned, triangular], solution: matvec_symmetric_ddd_S_256_2, gflops: 1315}
  - {types: sss, n: 32768, solution: nrm2_sss_256_4_4, split: 8, gflops: 14.8}
  - {types: sss, n: 90112, solution: nrm2_sss_256_4_4, split: 22, gflops: 46.5}
  - {types: sss, n: 247808, solution: nrm2_sss_256_4_4, split: 61, gflops: 110}
  - {types: sss, n: 681472, solution: nrm2_sss_256_4_4, split: 167, gflops: 286}
  - {types: sss, n: 1874048, solution: nrm2_sss_256_4_4, split: 264, gflops: 617}
  - {types: sss, n: 5153632, solution: nrm2_sss_256_4_4, split: 264, gflops: 1002}
  - {types: sss, n: 14172488, solution: nrm2_sss_256_4_4, split: 528, gflops: 1303}
  - {types: ddd, n: 32768, solution: nrm2_ddd_256_4_4, split: 16, gflops: 14.1}
  - {types: ddd, n: 90112, solution: nrm2_ddd_256_4_4, split: 44, gflops: 38.2}
  - {types: ddd, n: 247808, solution: nrm2_ddd_256_4_4, split: 121, gflops: 105}
  - {types: ddd, n: 681472, solution: nrm2_ddd_256_4_4, split: 333, gflops: 232}
  - {types: ddd, n: 1874048, solution: nrm2_ddd_256_4_4, split: 528, gflops: 416}
  - {types: ddd, n: 5153632, solution: nrm2_ddd_256_4_4, split: 528, gflops: 599}
  - {types: ddd, n: 14172488, solution: nrm2_ddd_256_4_4, split: 528, gflops: 714}
  - {types: sss, m: 256, n: 256, k: 255, traits: [triangular], solution: solve_sss_256_1, split: 2, gflops: 5.26}
  - {types: sss, m: 512, n: 512, k: 511, traits: [triangular], solution: solve_sss_256_1, split: 2, gflops: 14.7}
  - {types: sss, m: 1024, n: 1024, k: 1023, traits: [triangular], solution: solve_sss_256_1, split: 2, gflops: 36.8}
  - {types: sss, m: 2048, n: 2048, k: 2047, traits: [triangular], solution: solve_sss_256_1, split: 2, gflops: 83.9}
  - {types: sss, m: 4096, n: 4096, k: 4095, traits: [triangular], solution: solve_sss_256_1, split: 2, gflops: 181}
  - {types: sss, m: 8192, n: 8192, k: 8191, traits: [triangular], solution: solve_sss_256_1, split: 2, gflops: 356}
  - {types: sss, m: 32, n: 32, k: 31, batch: 4096, traits: [triangular], solution: solve_small_sss_256_1, gflops: 310}
  - {types: sss, m: 16, n: 16, k: 15, batch: 16384, traits: [triangular], solution: solve_small_sss_256_1, gflops: 304}
  - {types: sss, m: 8, n: 8, k: 7, batch: 65536, traits: [triangular], solution: solve_small_sss_256_1, gflops: 306}
  - {types: ddd, m: 256, n: 256, k: 255, traits: [triangular], solution: solve_ddd_256_1, split: 2, gflops: 4.77}
  - {types: ddd, m: 512, n: 512, k: 511, traits: [triangular], solution: solve_ddd_256_1, split: 2, gflops: 11.3}
  - {types: ddd, m: 1024, n: 1024, k: 1023, traits: [triangular], solution: solve_ddd_256_1, split: 2, gflops: 25.5}
  - {types: ddd, m: 2048, n: 2048, k: 2047, traits: [triangular], solution: solve_ddd_256_1, split: 2, gflops: 54.7}
  - {types: ddd, m: 4096, n: 4096, k: 4095, traits: [triangular], solution: solve_ddd_256_1, split: 2, gflops: 109}
  - {types: ddd, m: 8192, n: 8192, k: 8191, traits: [triangular], solution: solve_ddd_256_1, split: 2, gflops: 219}
  - {types: ddd, m: 32, n: 32, k: 31, batch: 4096, traits: [triangular], solution: solve_small_ddd_256_1, gflops: 215}
  - {types: ddd, m: 16, n: 16, k: 15, batch: 16384, traits: [triangular], solution: solve_small_ddd_256_1, gflops: 222}
  - {types: ddd, m: 8, n: 8, k: 7, batch: 65536, traits: [triangular], solution: solve_small_ddd_256_1, gflops: 211}
