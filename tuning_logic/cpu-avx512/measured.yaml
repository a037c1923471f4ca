# Written by anyblas-tune.
format: 1
targets: [cpu-avx512]
origin: {kind: measured, device: Intel(R) Xeon(R) Processor @ 2.00GHz, date: 2026-12-25}
solutions:
  gemm_host_ccc_384_576_4096: {kernel: gemm_host, types: ccc, layouts: any, block_k: 384, a_block_kib: 576, b_block_kib: 4096}
  gemm_host_ddd_256_288_4096: {kernel: gemm_host, types: ddd, layouts: any, block_k: 256, a_block_kib: 288, b_block_kib: 4096}
  gemm_host_ddd_384_576_4096: {kernel: gemm_host, types: ddd, layouts: any, block_k: 384, a_block_kib: 576, b_block_kib: 4096}
  gemm_host_ddd_512_1152_4096: {kernel: gemm_host, types: ddd, layouts: any, block_k: 512, a_block_kib: 1152, b_block_kib: 4096}
  gemm_host_hhs_256_144_4096: {kernel: gemm_host, types: hhs, layouts: any, block_k: 256, a_block_kib: 144, b_block_kib: 4096}
  gemm_host_hhs_256_288_4096: {kernel: gemm_host, types: hhs, layouts: any, block_k: 256, a_block_kib: 288, b_block_kib: 4096}
  gemm_host_hhs_384_576_4096: {kernel: gemm_host, types: hhs, layouts: any, block_k: 384, a_block_kib: 576, b_block_kib: 4096}
  gemm_host_hhs_512_1152_4096: {kernel: gemm_host, types: hhs, layouts: any, block_k: 512, a_block_kib: 1152, b_block_kib: 4096}
  gemm_host_qii_256_144_4096: {kernel: gemm_host, types: qii, layouts: any, block_k: 256, a_block_kib: 144, b_block_kib: 4096}
  gemm_host_qii_256_288_4096: {kernel: gemm_host, types: qii, layouts: any, block_k: 256, a_block_kib: 288, b_block_kib: 4096}
  gemm_host_qii_384_576_4096: {kernel: gemm_host, types: qii, layouts: any, block_k: 384, a_block_kib: 576, b_block_kib: 4096}
  gemm_host_qii_512_1152_4096: {kernel: gemm_host, types: qii, layouts: any, block_k: 512, a_block_kib: 1152, b_block_kib: 4096}
  gemm_host_sss_256_288_4096: {kernel: gemm_host, types: sss, layouts: any, block_k: 256, a_block_kib: 288, b_block_kib: 4096}
  gemm_host_sss_384_576_4096: {kernel: gemm_host, types: sss, layouts: any, block_k: 384, a_block_kib: 576, b_block_kib: 4096}
sizes:
  - {types: hhs, layout: NN, m: 512, n: 512, k: 512, batch: 64, solution: gemm_host_hhs_256_144_4096, gflops: 111}
  - {types: hhs, layout: NT, m: 128, n: 128, k: 128, solution: gemm_host_hhs_256_288_4096, gflops: 61.5}
  - {types: hhs, layout: TN, m: 96, n: 96, k: 96, solution: gemm_host_hhs_256_144_4096, gflops: 60.3}
  - {types: hhs, layout: TN, m: 512, n: 512, k: 512, solution: gemm_host_hhs_256_144_4096, gflops: 98.5}
  - {types: hhs, layout: TN, m: 1024, n: 16, k: 4096, solution: gemm_host_hhs_256_144_4096, split: 2, gflops: 41.5}
  - {types: hhs, layout: TN, m: 1024, n: 256, k: 1024, solution: gemm_host_hhs_384_576_4096, gflops: 117}
  - {types: hhs, layout: TN, m: 1024, n: 1024, k: 1024, solution: gemm_host_hhs_384_576_4096, gflops: 111}
  - {types: hhs, layout: TN, m: 2048, n: 128, k: 1024, solution: gemm_host_hhs_256_144_4096, gflops: 102}
  - {types: hhs, layout: TN, m: 3072, n: 3072, k: 3072, solution: gemm_host_hhs_384_576_4096, gflops: 143}
  - {types: hhs, layout: TN, m: 4096, n: 8, k: 16384, solution: gemm_host_hhs_384_576_4096, gflops: 37.7}
  - {types: hhs, layout: TN, m: 4096, n: 16, k: 1024, solution: gemm_host_hhs_256_288_4096, gflops: 52.8}
  - {types: hhs, layout: TN, m: 4096, n: 64, k: 16384, solution: gemm_host_hhs_512_1152_4096, gflops: 85.7}
  - {types: hhs, layout: TN, m: 4096, n: 256, k: 4096, solution: gemm_host_hhs_256_144_4096, gflops: 134}
  - {types: hhs, layout: TN, m: 4096, n: 4096, k: 256, solution: gemm_host_hhs_384_576_4096, gflops: 98.1}
  - {types: hhs, layout: TN, m: 8192, n: 32, k: 1024, solution: gemm_host_hhs_384_576_4096, gflops: 78.2}
  - {types: hhs, layout: TN, m: 16384, n: 16, k: 1024, solution: gemm_host_hhs_256_288_4096, gflops: 58.4}
  - {types: sss, layout: NN, m: 64, n: 64, k: 64, solution: gemm_host_sss_384_576_4096, gflops: 42.2}
  - {types: sss, layout: NN, m: 4096, n: 8, k: 4096, solution: gemm_host_sss_384_576_4096, split: 2, gflops: 43.1}
  - {types: sss, layout: NN, m: 4096, n: 32, k: 1024, solution: gemm_host_sss_384_576_4096, gflops: 44.9}
  - {types: sss, layout: NN, m: 4096, n: 128, k: 16384, solution: gemm_host_sss_384_576_4096, gflops: 134}
  - {types: sss, layout: NN, m: 4096, n: 512, k: 1024, solution: gemm_host_sss_384_576_4096, gflops: 167}
  - {types: sss, layout: NT, m: 8192, n: 8192, k: 256, traits: [reads_c], solution: gemm_host_sss_256_288_4096, gflops: 119}
  - {types: sss, layout: TN, m: 16, n: 16, k: 65536, solution: gemm_host_sss_256_288_4096, gflops: 44.4}
  - {types: sss, layout: TN, m: 128, n: 128, k: 8192, solution: gemm_host_sss_384_576_4096, split: 2, gflops: 103}
  - {types: ddd, layout: NN, m: 64, n: 64, k: 64, solution: gemm_host_ddd_512_1152_4096, gflops: 29.7}
  - {types: ddd, layout: NN, m: 4096, n: 32, k: 4096, solution: gemm_host_ddd_384_576_4096, gflops: 27.7}
  - {types: ddd, layout: NN, m: 4096, n: 512, k: 4096, solution: gemm_host_ddd_384_576_4096, gflops: 50.5}
  - {types: ddd, layout: NN, m: 512, n: 512, k: 512, batch: 64, solution: gemm_host_ddd_256_288_4096, gflops: 61.7}
  - {types: ddd, layout: TN, m: 32, n: 32, k: 8192, solution: gemm_host_ddd_512_1152_4096, gflops: 27.3}
  - {types: ddd, layout: TN, m: 512, n: 512, k: 8192, solution: gemm_host_ddd_512_1152_4096, gflops: 49}
  - {types: ccc, layout: NT, m: 256, n: 256, k: 256, solution: gemm_host_ccc_384_576_4096, gflops: 70.2}
  - {types: qii, layout: NT, m: 512, n: 512, k: 512, solution: gemm_host_qii_384_576_4096, gflops: 84.9}
  - {types: qii, layout: NT, m: 2048, n: 2048, k: 64, traits: [reads_c], solution: gemm_host_qii_512_1152_4096, gflops: 68.9}
  - {types: qii, layout: NT, m: 8192, n: 8192, k: 256, traits: [reads_c], solution: gemm_host_qii_384_576_4096, gflops: 99.5}
  - {types: qii, layout: TN, m: 384, n: 384, k: 384, solution: gemm_host_qii_512_1152_4096, gflops: 110}
  - {types: qii, layout: TN, m: 512, n: 512, k: 8192, solution: gemm_host_qii_512_1152_4096, gflops: 103}
  - {types: qii, layout: TN, m: 768, n: 768, k: 768, solution: gemm_host_qii_384_576_4096, gflops: 99.5}
  - {types: qii, layout: TN, m: 1024, n: 8, k: 4096, solution: gemm_host_qii_512_1152_4096, gflops: 37.5}
  - {types: qii, layout: TN, m: 1024, n: 32, k: 1024, solution: gemm_host_qii_256_144_4096, gflops: 69.2}
  - {types: qii, layout: TN, m: 1024, n: 128, k: 1024, solution: gemm_host_qii_384_576_4096, gflops: 91.4}
  - {types: qii, layout: TN, m: 1024, n: 128, k: 16384, solution: gemm_host_qii_384_576_4096, gflops: 156}
  - {types: qii, layout: TN, m: 4096, n: 8, k: 4096, solution: gemm_host_qii_512_1152_4096, gflops: 36.6}
  - {types: qii, layout: TN, m: 4096, n: 8, k: 16384, solution: gemm_host_qii_256_288_4096, gflops: 46.7}
  - {types: qii, layout: TN, m: 4096, n: 512, k: 4096, solution: gemm_host_qii_384_576_4096, gflops: 106}
  - {types: qii, layout: TN, m: 8192, n: 8192, k: 64, solution: gemm_host_qii_384_576_4096, gflops: 82.5}
  - {types: qii, layout: TN, m: 16384, n: 8, k: 16384, solution: gemm_host_qii_512_1152_4096, gflops: 32.2}
