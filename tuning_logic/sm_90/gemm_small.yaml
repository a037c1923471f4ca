# Batches of small products wait for memory, so more blocks with fewer registers can be faster.
format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  double: {kernel: gemm_small, types: [ddd], thread_m: 2, thread_n: 4, shared_kib: 26, threads: 128, blocks_per_unit: 8}
  double_complex: {kernel: gemm_small, types: [zzz], thread_m: 2, thread_n: 2, shared_kib: 26, threads: 128, blocks_per_unit: 8}
  double_complex_large: {kernel: gemm_small, types: [zzz], thread_m: 2, thread_n: 2, shared_kib: 54, threads: 256, blocks_per_unit: 4}
