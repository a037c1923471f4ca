# An MI210, or one die of an MI250.
format: 1
targets: [gfx90a]
origin: {kind: modelled}
hardware:
  compute_units: 104
  wave_size: 64
  clock_mhz: 1700
  memory_gbs: 1638
  cache_bytes_per_cycle: 32
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 131072
  threads_per_unit: 2048
  rates: {vector_s: 64, vector_d: 64, vector_i: 13, matrix_s: 128, matrix_d: 128, matrix_h: 512, matrix_b: 512, matrix_q: 512}
