# Level 2 for every CPU.
format: 1
targets: ["cpu-*"]
origin: {kind: modelled}
solutions:
  product: {kernel: matvec_host, types: [sss, ddd, ccc, zzz, hhs, hss, bbs, bss]}
  update: {kernel: rank_update_host, types: &types [sss, ddd, ccc, zzz]}
  solve: {kernel: solve_host, types: *types}
