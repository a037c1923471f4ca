# Never edit or regenerate this folder: every later release must read these files.
format: 1
targets: [gfx10*, "cpu-*"]
origin: {kind: measured, device: A device of 2026, date: 2026-12-25}
hardware:
  compute_units: 20
  wave_size: 32
  clock_mhz: 1700
  memory_gbs: 448
  cache_bytes_per_cycle: 32
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 131072
  threads_per_unit: 2048
  latency_cycles: 800
  launch_microseconds: 4
  rates: {vector_s: 128, dot_q: 512, matrix_h: 1024}
solutions:
  gpu: {kernel: gemm_vector, types: &types [sss, ddd], layouts: [NN, TN], tile_m: 32, tile_n: 32, tile_k: 8, thread_m: 4, thread_n: 4, threads: 64, blocks_per_unit: 2}
  cpu: {kernel: gemm_host, types: *types, layouts: any, block_k: 200, a_block_kib: 100}
  # No release has this parameter or this kernel. They stand for those that a later one drops.
  changed: {kernel: gemm_host, types: sss, block_k: 999999, a_block_kib: 100, dropped_parameter: 1}
  gone: {kernel: dropped_kernel, types: sss, threads: 64}
sizes:
  - {types: sss, layout: NN, m: 1000, n: 1000, k: 1000, solution: gpu, gflops: 1234}
  - {types: ddd, layout: TN, traits: [reads_c, a_unaligned, b_unaligned, d_unaligned, triangular], m: 33, n: 33, k: 9000, batch: 2, solution: gpu, split: 4}
  - {types: sss, layout: NN, m: 200, n: 200, k: 200, solution: cpu, gflops: 12.5}
  - {types: sss, layout: NN, m: 64, n: 64, k: 64, solution: changed}
  - {types: sss, layout: NN, m: 16, n: 16, k: 16, solution: gone}
