# The figures are an MI355X's.
format: 1
targets: [gfx950]
origin: {kind: modelled}
hardware:
  compute_units: 256
  wave_size: 64
  clock_mhz: 2400
  memory_gbs: 8000
  cache_bytes_per_cycle: 48
  shared_bytes_per_cycle: 256
  shared_bytes_per_unit: 163840
  registers_per_unit: 131072
  threads_per_unit: 2048
  rates: {vector_s: 64, vector_d: 64, vector_i: 13, matrix_s: 128, matrix_d: 64, matrix_h: 2048, matrix_b: 2048, matrix_q: 4096}
