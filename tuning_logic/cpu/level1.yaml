format: 1
targets: ["cpu-*"]
origin: {kind: modelled}
solutions:
  map: {kernel: map_host, types: [hhs, bbs, sss, ddd, ccc, zzz]}
  dot: {kernel: dot_host, types: [hhs, bbs, sss, sdd, ddd, ccc, zzz]}
  asum: {kernel: asum_host, types: [sss, ddd, css, zdd]}
  nrm2: {kernel: nrm2_host, types: [hhs, bbs, sss, ddd, css, zdd]}
  extreme: {kernel: extreme_host, types: [sls, dld, cls, zld]}
  rotation: {kernel: rotation_host, types: [sss, ddd, ccc, zzz]}
