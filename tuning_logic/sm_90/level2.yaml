format: 1
targets: [sm_90]
origin: {kind: modelled}
solutions:
  # A double complex patch is small, so it takes a third block to keep enough loads in flight.
  read_once: {kernel: matvec_symmetric, types: [zzz], layouts: [S], blocks_per_unit: 3}
  dense_z: {kernel: matvec_dense, types: [zzz], layouts: [N], columns: 4, blocks_per_unit: 3}
  # Smaller tiles, for a y that would leave a wave or a tile of the generic ones part empty.
  fewer_rows_s: {kernel: matvec_short, types: [sss], layouts: [N], results: 2, terms: 8, blocks_per_unit: 5}
  fewer_rows: {kernel: matvec_short, types: [ddd, ccc], layouts: [N], results: 2, terms: 4, blocks_per_unit: 5}
  fewer_rows_z: {kernel: matvec_short, types: [zzz], layouts: [N], results: 1, terms: 4, blocks_per_unit: 4}
  # The shortest sums need more threads for each byte.
  staged_8_s: {kernel: matvec_staged, types: [sss], shared_kib: 8, threads: 128, blocks_per_unit: 16}
  staged_8_c: {kernel: matvec_staged, types: [ccc], shared_kib: 8, threads: 128, blocks_per_unit: 10}
  staged_8: {kernel: matvec_staged, types: [ddd, zzz], shared_kib: 8, threads: 128, blocks_per_unit: 12}
  staged_32: {kernel: matvec_staged, types: [sss, ddd, ccc, zzz], shared_kib: 32, threads: 256, blocks_per_unit: 4}
  staged_entries_32: {kernel: matvec_staged, types: [sss, ddd, ccc, zzz], by_entry: 1, shared_kib: 32, threads: 256, blocks_per_unit: 4}
