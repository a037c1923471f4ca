# The figures are an RX 9070 XT's.
format: 1
targets: ["gfx120?"]
origin: {kind: modelled}
hardware:
  compute_units: 32
  wave_size: 32
  clock_mhz: 2950
  memory_gbs: 640
  cache_bytes_per_cycle: 56
  shared_bytes_per_cycle: 256
  shared_bytes_per_unit: 131072
  registers_per_unit: 196608
  threads_per_unit: 2048
  rates: {vector_s: 160, vector_d: 4, vector_i: 26, matrix_h: 1024, matrix_b: 1024, matrix_q: 2048}
