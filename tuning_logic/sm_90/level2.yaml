# A double complex patch is small, so it takes a third block to keep enough loads in flight.
format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  read_once: {kernel: matvec_symmetric, types: [zzz], layouts: [S], blocks_per_unit: 3}
