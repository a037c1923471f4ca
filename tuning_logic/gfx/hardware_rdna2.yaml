# The figures are an RX 6800 XT's.
format: 1
targets: ["gfx103?"]
origin: {kind: modelled}
hardware:
  compute_units: 36
  wave_size: 32
  clock_mhz: 2250
  memory_gbs: 512
  cache_bytes_per_cycle: 56
  shared_bytes_per_cycle: 256
  shared_bytes_per_unit: 131072
  registers_per_unit: 131072
  threads_per_unit: 2048
  rates: {vector_s: 128, vector_d: 8, vector_i: 26, dot_h: 256, dot_q: 512}
