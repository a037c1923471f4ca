# Level 3's kernels beside GEMM, for every CPU.
format: 1
targets: ["cpu-*"]
origin: {kind: modelled}
solutions:
  map: {kernel: matrix_map_host, types: &types [sss, ddd, ccc, zzz]}
  diagonal: {kernel: diagonal_product_host, types: *types}
  trsm: {kernel: trsm_host, types: *types}
  min_product: {kernel: min_product_host, types: [hhs, sss, ddd]}
