# Batches of small products. A GPU without a catalog runs them on the tiled kernels: that keeps the library small.
format: 1
targets: ["gfx[0-9]*", "sm_[0-9]*"]
origin: {kind: modelled}
solutions:
  tiny: {kernel: gemm_small, types: [sss, ddd], thread_m: 4, thread_n: 1, shared_kib: 16, threads: 256}
  single: {kernel: gemm_small, types: [sss, hhs, bbs], thread_m: 4, thread_n: 4, shared_kib: 20, threads: 128}
  double: {kernel: gemm_small, types: [ddd, ccc], thread_m: 2, thread_n: 4, shared_kib: 22, threads: 128}
  double_complex: {kernel: gemm_small, types: [zzz], thread_m: 2, thread_n: 2, shared_kib: 22, threads: 128}
