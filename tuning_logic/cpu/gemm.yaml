# Every CPU. The solutions differ in how much of the level 2 cache they count on, from 256 KiB to 2 MiB.
format: 1
targets: ["cpu-*"]
origin: {kind: modelled}
hardware:
  compute_units: 8
  clock_mhz: 2500
  memory_gbs: 40
  cache_bytes_per_cycle: 8
  shared_bytes_per_unit: 262144  # the level 2 cache
  launch_microseconds: 2         # handing shares to other threads
  rates: {vector_s: 8, vector_d: 4}
solutions:
  small_cache: {kernel: gemm_host, types: &types [hhs, hss, bbs, bss, sss, ssd, sdd, ddd, ccc, ccz, czz, zzz, qii], block_k: 256, a_block_kib: 144}
  medium_cache: {kernel: gemm_host, types: *types, block_k: 256, a_block_kib: 288}
  large_cache: {kernel: gemm_host, types: *types, block_k: 384, a_block_kib: 576}
  huge_cache: {kernel: gemm_host, types: *types, block_k: 512, a_block_kib: 1152}
