# The figures are an RX 7900 XTX's, with the smaller chips' registers. Compiled code seldom issues two FMAs at once.
format: 1
targets: ["gfx11??"]
origin: {kind: modelled}
hardware:
  compute_units: 48
  wave_size: 32
  clock_mhz: 2500
  memory_gbs: 960
  cache_bytes_per_cycle: 56
  shared_bytes_per_cycle: 256
  shared_bytes_per_unit: 131072
  registers_per_unit: 131072
  threads_per_unit: 2048
  rates: {vector_s: 160, vector_d: 4, vector_i: 26, matrix_h: 512, matrix_b: 512, matrix_q: 512}
