# The figures are an MI300X's.
format: 1
targets: [gfx942]
origin: {kind: modelled}
hardware:
  compute_units: 304
  wave_size: 64
  clock_mhz: 2100
  memory_gbs: 5300
  cache_bytes_per_cycle: 48
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 131072
  threads_per_unit: 2048
  rates: {vector_s: 64, vector_d: 64, vector_i: 13, matrix_s: 128, matrix_d: 128, matrix_h: 1024, matrix_b: 1024, matrix_q: 2048}
