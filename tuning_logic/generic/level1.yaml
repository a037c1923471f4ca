# A unit has 32 to 64 KiB in flight. Fewer blocks are asked for where four would spill registers.
format: 1
targets: ["gfx*", "sm_*"]
origin: {kind: modelled}
solutions:
  copy: {kernel: map, types: [sss, ddd, ccc, zzz], layouts: [copy], threads: 256, blocks_per_unit: 4}
  swap: {kernel: map, types: [sss, ddd, ccc, zzz], layouts: [swap], threads: 256, accesses: 2, blocks_per_unit: 4}
  scale: {kernel: map, types: [hhs, bbs, sss, ddd], layouts: [scale], threads: 256, blocks_per_unit: 4}
  scale_complex: {kernel: map, types: [ccc, zzz], layouts: [scale], threads: 256, blocks_per_unit: 3}
  axpy: {kernel: map, types: [hhs, bbs, sss, ddd, ccc, zzz], layouts: [axpy], threads: 256, accesses: 2, blocks_per_unit: 4}
  rotate: {kernel: map, types: [hhs, bbs, sss, ddd, ccc, zzz], layouts: [rotate], threads: 256, accesses: 2, blocks_per_unit: 3}
  dot: {kernel: dot, types: [hhs, bbs, sss, sdd, ddd, ccc, zzz], threads: 256, accesses: 2, blocks_per_unit: 4}
  asum: {kernel: asum, types: [sss, ddd, css, zdd], threads: 256, blocks_per_unit: 4}
  nrm2: {kernel: nrm2, types: [sss, ddd, css, zdd], threads: 256, blocks_per_unit: 4}
  nrm2_half: {kernel: nrm2, types: [hhs, bbs], threads: 256, accesses: 2, blocks_per_unit: 4}
  extreme: {kernel: extreme, types: [sls, dld, cls, zld], threads: 256, blocks_per_unit: 4}
  rotation: {kernel: rotation, types: [sss, ddd, ccc, zzz], threads: 64}
  copy_flat: {kernel: map_flat, types: [sss, ddd, ccc, zzz], layouts: [copy], threads: 256, blocks_per_unit: 8}
  scale_flat: {kernel: map_flat, types: [sss, ddd, ccc, zzz], layouts: [scale], threads: 256, blocks_per_unit: 8}
  scale_flat_half: {kernel: map_flat, types: [hhs, bbs], layouts: [scale], threads: 256, blocks_per_unit: 6}
  pairs_flat: {kernel: map_flat, types: [sss, ddd, ccc, zzz], layouts: [swap, axpy, rotate], threads: 256, blocks_per_unit: 6}
  pairs_flat_half: {kernel: map_flat, types: [hhs, bbs], layouts: [axpy, rotate], threads: 256, blocks_per_unit: 4}
  dot_short: {kernel: dot_short, types: [sss, ddd, ccc, zzz], threads: 128, blocks_per_unit: 10}
  dot_short_half: {kernel: dot_short, types: [hhs, bbs], threads: 128, accesses: 1, blocks_per_unit: 10}
  asum_short: {kernel: asum_short, types: [sss, ddd, css, zdd], threads: 128, accesses: 4, blocks_per_unit: 8}
  nrm2_short: {kernel: nrm2_short, types: [sss, ddd, css, zdd], threads: 128, accesses: 4, blocks_per_unit: 8}
  nrm2_short_half: {kernel: nrm2_short, types: [hhs, bbs], threads: 128, blocks_per_unit: 8}
  extreme_short: {kernel: extreme_short, types: [sls, dld, cls, zld], threads: 128, accesses: 4, blocks_per_unit: 8}
