# Written by anyblas-tune.
format: 1
targets: [sm_90]
origin: {kind: measured, device: NVIDIA H100 80GB HBM3, date: 2026-12-25}
solutions:
  asum_ddd_256_4_4: {kernel: asum, types: ddd, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  asum_sss_256_4_4: {kernel: asum, types: sss, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  dot_ddd_256_2_4: {kernel: dot, types: ddd, layouts: any, threads: 256, accesses: 2, blocks_per_unit: 4}
  dot_sss_256_2_4: {kernel: dot, types: sss, layouts: any, threads: 256, accesses: 2, blocks_per_unit: 4}
  extreme_dld_256_4_4: {kernel: extreme, types: dld, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  extreme_sls_256_4_4: {kernel: extreme, types: sls, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  map_ddd_axpy_256_2_4: {kernel: map, types: ddd, layouts: axpy, threads: 256, accesses: 2, blocks_per_unit: 4}
  map_ddd_copy_256_4_4: {kernel: map, types: ddd, layouts: copy, threads: 256, accesses: 4, blocks_per_unit: 4}
  map_ddd_scale_256_4_4: {kernel: map, types: ddd, layouts: scale, threads: 256, accesses: 4, blocks_per_unit: 4}
  map_sss_axpy_256_2_4: {kernel: map, types: sss, layouts: axpy, threads: 256, accesses: 2, blocks_per_unit: 4}
  map_sss_copy_256_4_4: {kernel: map, types: sss, layouts: copy, threads: 256, accesses: 4, blocks_per_unit: 4}
  map_sss_scale_256_4_4: {kernel: map, types: sss, layouts: scale, threads: 256, accesses: 4, blocks_per_unit: 4}
  matrix_map_flat_ddd_256_1: {kernel: matrix_map_flat, types: ddd, layouts: any, threads: 256, blocks_per_unit: 1}
  matrix_map_flat_sss_256_1: {kernel: matrix_map_flat, types: sss, layouts: any, threads: 256, blocks_per_unit: 1}
  matrix_map_tiled_ddd_32_128_6: {kernel: matrix_map_tiled, types: ddd, layouts: any, tile: 32, threads: 128, blocks_per_unit: 6}
  matrix_map_tiled_sss_64_256_3: {kernel: matrix_map_tiled, types: sss, layouts: any, tile: 64, threads: 256, blocks_per_unit: 3}
  nrm2_ddd_256_4_4: {kernel: nrm2, types: ddd, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  nrm2_sss_256_4_4: {kernel: nrm2, types: sss, layouts: any, threads: 256, accesses: 4, blocks_per_unit: 4}
  solve_ddd_256_1: {kernel: solve, types: ddd, layouts: any, threads: 256, blocks_per_unit: 1}
  solve_small_ddd_256_1: {kernel: solve_small, types: ddd, layouts: any, threads: 256, blocks_per_unit: 1}
  solve_small_sss_256_1: {kernel: solve_small, types: sss, layouts: any, threads: 256, blocks_per_unit: 1}
  solve_sss_256_1: {kernel: solve, types: sss, layouts: any, threads: 256, blocks_per_unit: 1}
  trsm_ddd_32_32_8_128_3: {kernel: trsm, types: ddd, layouts: any, tile_m: 32, tile_n: 32, row_threads: 8, threads: 128, blocks_per_unit: 3}
  trsm_ddd_64_32_16_256_2: {kernel: trsm, types: ddd, layouts: any, tile_m: 64, tile_n: 32, row_threads: 16, threads: 256, blocks_per_unit: 2}
  trsm_ddd_64_8_32_256_2: {kernel: trsm, types: ddd, layouts: any, tile_m: 64, tile_n: 8, row_threads: 32, threads: 256, blocks_per_unit: 2}
  trsm_dmma_ddd_128_32_256_1: {kernel: trsm_dmma, types: ddd, layouts: any, tile_m: 128, tile_n: 32, threads: 256, blocks_per_unit: 1}
  trsm_dmma_ddd_128_64_128_2: {kernel: trsm_dmma, types: ddd, layouts: any, tile_m: 128, tile_n: 64, threads: 128, blocks_per_unit: 2}
  trsm_dmma_sss_128_64_128_2: {kernel: trsm_dmma, types: sss, layouts: any, tile_m: 128, tile_n: 64, threads: 128, blocks_per_unit: 2}
  trsm_sss_32_32_8_128_3: {kernel: trsm, types: sss, layouts: any, tile_m: 32, tile_n: 32, row_threads: 8, threads: 128, blocks_per_unit: 3}
  trsm_sss_64_64_16_256_2: {kernel: trsm, types: sss, layouts: any, tile_m: 64, tile_n: 64, row_threads: 16, threads: 256, blocks_per_unit: 2}
  trsm_sss_64_8_32_256_2: {kernel: trsm, types: sss, layouts: any, tile_m: 64, tile_n: 8, row_threads: 32, threads: 256, blocks_per_unit: 2}
sizes:
  - {types: sss, n: 32768, solution: asum_sss_256_4_4, split: 8, gflops: 13.9}
  - {types: sss, n: 90112, solution: asum_sss_256_4_4, split: 22, gflops: 41.5}
  - {types: sss, n: 247808, solution: asum_sss_256_4_4, split: 61, gflops: 108}
  - {types: sss, n: 681472, solution: asum_sss_256_4_4, split: 167, gflops: 307}
  - {types: sss, n: 1874048, solution: asum_sss_256_4_4, split: 264, gflops: 650}
  - {types: sss, n: 5153632, solution: asum_sss_256_4_4, split: 528, gflops: 1034}
  - {types: sss, n: 14172488, solution: asum_sss_256_4_4, split: 528, gflops: 1332}
  - {types: ddd, n: 32768, solution: asum_ddd_256_4_4, split: 16, gflops: 19.4}
  - {types: ddd, n: 90112, solution: asum_ddd_256_4_4, split: 44, gflops: 48.7}
  - {types: ddd, n: 247808, solution: asum_ddd_256_4_4, split: 121, gflops: 108}
  - {types: ddd, n: 681472, solution: asum_ddd_256_4_4, split: 333, gflops: 265}
  - {types: ddd, n: 1874048, solution: asum_ddd_256_4_4, split: 264, gflops: 454}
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
  - {types: ddd, n: 681472, solution: dot_ddd_256_2_4, split: 264, gflops: 194}
  - {types: ddd, n: 1874048, solution: dot_ddd_256_2_4, split: 264, gflops: 289}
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
  - {types: sss, layout: copy, n: 32768, solution: map_sss_copy_256_4_4, split: 2}
  - {types: sss, layout: copy, n: 90112, solution: map_sss_copy_256_4_4}
  - {types: sss, layout: copy, n: 247808, solution: map_sss_copy_256_4_4}
  - {types: sss, layout: copy, n: 681472, solution: map_sss_copy_256_4_4}
  - {types: sss, layout: copy, n: 1874048, solution: map_sss_copy_256_4_4}
  - {types: sss, layout: copy, n: 5153632, solution: map_sss_copy_256_4_4}
  - {types: sss, layout: copy, n: 14172488, solution: map_sss_copy_256_4_4}
  - {types: sss, layout: scale, n: 32768, solution: map_sss_scale_256_4_4, split: 2, gflops: 8.88}
  - {types: sss, layout: scale, n: 90112, solution: map_sss_scale_256_4_4, split: 2, gflops: 25.7}
  - {types: sss, layout: scale, n: 247808, solution: map_sss_scale_256_4_4, gflops: 70.9}
  - {types: sss, layout: scale, n: 681472, solution: map_sss_scale_256_4_4, gflops: 173}
  - {types: sss, layout: scale, n: 1874048, solution: map_sss_scale_256_4_4, gflops: 276}
  - {types: sss, layout: scale, n: 5153632, solution: map_sss_scale_256_4_4, gflops: 326}
  - {types: sss, layout: scale, n: 14172488, solution: map_sss_scale_256_4_4, gflops: 358}
  - {types: sss, layout: axpy, n: 32768, solution: map_sss_axpy_256_2_4, gflops: 19.9}
  - {types: sss, layout: axpy, n: 90112, solution: map_sss_axpy_256_2_4, split: 2, gflops: 51.1}
  - {types: sss, layout: axpy, n: 247808, solution: map_sss_axpy_256_2_4, gflops: 153}
  - {types: sss, layout: axpy, n: 681472, solution: map_sss_axpy_256_2_4, gflops: 278}
  - {types: sss, layout: axpy, n: 1874048, solution: map_sss_axpy_256_2_4, split: 4, gflops: 397}
  - {types: sss, layout: axpy, n: 5153632, solution: map_sss_axpy_256_2_4, gflops: 463}
  - {types: sss, layout: axpy, n: 14172488, solution: map_sss_axpy_256_2_4, gflops: 498}
  - {types: ddd, layout: copy, n: 32768, solution: map_ddd_copy_256_4_4, split: 2}
  - {types: ddd, layout: copy, n: 90112, solution: map_ddd_copy_256_4_4, split: 2}
  - {types: ddd, layout: copy, n: 247808, solution: map_ddd_copy_256_4_4}
  - {types: ddd, layout: copy, n: 681472, solution: map_ddd_copy_256_4_4}
  - {types: ddd, layout: copy, n: 1874048, solution: map_ddd_copy_256_4_4}
  - {types: ddd, layout: copy, n: 5153632, solution: map_ddd_copy_256_4_4}
  - {types: ddd, layout: copy, n: 14172488, solution: map_ddd_copy_256_4_4}
  - {types: ddd, layout: scale, n: 32768, solution: map_ddd_scale_256_4_4, split: 2, gflops: 9.91}
  - {types: ddd, layout: scale, n: 90112, solution: map_ddd_scale_256_4_4, gflops: 25.3}
  - {types: ddd, layout: scale, n: 247808, solution: map_ddd_scale_256_4_4, gflops: 70.9}
  - {types: ddd, layout: scale, n: 681472, solution: map_ddd_scale_256_4_4, gflops: 125}
  - {types: ddd, layout: scale, n: 1874048, solution: map_ddd_scale_256_4_4, split: 2, gflops: 156}
  - {types: ddd, layout: scale, n: 5153632, solution: map_ddd_scale_256_4_4, gflops: 175}
  - {types: ddd, layout: scale, n: 14172488, solution: map_ddd_scale_256_4_4, gflops: 184}
  - {types: ddd, layout: axpy, n: 32768, solution: map_ddd_axpy_256_2_4, split: 2, gflops: 20}
  - {types: ddd, layout: axpy, n: 90112, solution: map_ddd_axpy_256_2_4, gflops: 50}
  - {types: ddd, layout: axpy, n: 247808, solution: map_ddd_axpy_256_2_4, split: 2, gflops: 117}
  - {types: ddd, layout: axpy, n: 681472, solution: map_ddd_axpy_256_2_4, split: 2, gflops: 183}
  - {types: ddd, layout: axpy, n: 1874048, solution: map_ddd_axpy_256_2_4, gflops: 224}
  - {types: ddd, layout: axpy, n: 5153632, solution: map_ddd_axpy_256_2_4, gflops: 245}
  - {types: ddd, layout: axpy, n: 14172488, solution: map_ddd_axpy_256_2_4, gflops: 254}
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
  - {types: sss, m: 32, n: 256, k: 16, solution: trsm_sss_64_8_32_256_2, gflops: 58.8}
  - {types: sss, m: 32, n: 2048, k: 16, solution: trsm_sss_32_32_8_128_3, gflops: 427}
  - {types: sss, m: 32, n: 16384, k: 16, solution: trsm_sss_64_64_16_256_2, gflops: 1544}
  - {types: sss, m: 64, n: 256, k: 32, solution: trsm_sss_64_8_32_256_2, gflops: 196}
  - {types: sss, m: 64, n: 2048, k: 32, solution: trsm_sss_64_8_32_256_2, gflops: 1260}
  - {types: sss, m: 64, n: 16384, k: 32, solution: trsm_sss_64_64_16_256_2, gflops: 4604}
  - {types: sss, m: 128, n: 256, k: 64, solution: trsm_sss_64_8_32_256_2}
  - {types: sss, m: 128, n: 2048, k: 64, solution: trsm_sss_64_8_32_256_2, gflops: 2620}
  - {types: sss, m: 128, n: 16384, k: 64, solution: trsm_dmma_sss_128_64_128_2, gflops: 9310}
  - {types: sss, m: 256, n: 32, k: 128, solution: trsm_sss_64_8_32_256_2, split: 2, gflops: 105}
  - {types: sss, m: 512, n: 32, k: 256, solution: trsm_sss_64_8_32_256_2, split: 2, gflops: 208}
  - {types: sss, m: 1024, n: 32, k: 512, solution: trsm_sss_64_8_32_256_2, split: 2, gflops: 423}
  - {types: sss, m: 2048, n: 32, k: 1024, solution: trsm_sss_64_8_32_256_2, split: 2, gflops: 787}
  - {types: sss, m: 4096, n: 32, k: 2048, solution: trsm_sss_64_8_32_256_2, split: 2, gflops: 1523}
  - {types: sss, m: 8192, n: 32, k: 4096, solution: trsm_sss_64_8_32_256_2, split: 2, gflops: 2978}
  - {types: sss, m: 64, n: 64, k: 32, batch: 1024, solution: trsm_sss_64_64_16_256_2, gflops: 5035}
  - {types: sss, m: 32, n: 32, k: 16, batch: 4096, solution: trsm_sss_32_32_8_128_3, gflops: 2338}
  - {types: sss, m: 16, n: 16, k: 8, batch: 16384, solution: trsm_sss_32_32_8_128_3, gflops: 419}
  - {types: sss, m: 8, n: 8, k: 4, batch: 65536, solution: trsm_sss_32_32_8_128_3, gflops: 53.1}
  - {types: ddd, m: 32, n: 256, k: 16, solution: trsm_ddd_64_8_32_256_2, gflops: 52.2}
  - {types: ddd, m: 32, n: 2048, k: 16, solution: trsm_ddd_32_32_8_128_3, gflops: 377}
  - {types: ddd, m: 32, n: 16384, k: 16, solution: trsm_ddd_32_32_8_128_3, gflops: 1239}
  - {types: ddd, m: 64, n: 256, k: 32, solution: trsm_ddd_64_8_32_256_2, gflops: 159}
  - {types: ddd, m: 64, n: 2048, k: 32, solution: trsm_ddd_64_32_16_256_2, gflops: 995}
  - {types: ddd, m: 64, n: 16384, k: 32, solution: trsm_dmma_ddd_128_64_128_2, gflops: 2935}
  - {types: ddd, m: 128, n: 256, k: 64, solution: trsm_dmma_ddd_128_32_256_1}
  - {types: ddd, m: 128, n: 2048, k: 64, solution: trsm_dmma_ddd_128_32_256_1}
  - {types: ddd, m: 128, n: 16384, k: 64, solution: trsm_dmma_ddd_128_64_128_2, gflops: 7695}
  - {types: ddd, m: 256, n: 32, k: 128, solution: trsm_ddd_64_8_32_256_2, split: 2, gflops: 74.4}
  - {types: ddd, m: 512, n: 32, k: 256, solution: trsm_ddd_64_8_32_256_2, split: 2, gflops: 154}
  - {types: ddd, m: 1024, n: 32, k: 512, solution: trsm_ddd_64_8_32_256_2, split: 2, gflops: 311}
  - {types: ddd, m: 2048, n: 32, k: 1024, solution: trsm_ddd_64_8_32_256_2, split: 2, gflops: 612}
  - {types: ddd, m: 4096, n: 32, k: 2048, solution: trsm_ddd_64_8_32_256_2, split: 2, gflops: 1168}
  - {types: ddd, m: 8192, n: 32, k: 4096, solution: trsm_ddd_64_8_32_256_2, split: 2, gflops: 2088}
  - {types: ddd, m: 64, n: 64, k: 32, batch: 1024, solution: trsm_dmma_ddd_128_64_128_2, gflops: 3258}
  - {types: ddd, m: 32, n: 32, k: 16, batch: 4096, solution: trsm_ddd_32_32_8_128_3, gflops: 1834}
  - {types: ddd, m: 16, n: 16, k: 8, batch: 16384, solution: trsm_ddd_32_32_8_128_3, gflops: 365}
  - {types: ddd, m: 8, n: 8, k: 4, batch: 65536, solution: trsm_ddd_32_32_8_128_3, gflops: 57.1}
