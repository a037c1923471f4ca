# Vega and its APUs; the figures are an RX Vega 64's.
format: 1
targets: ["gfx90[0249c]"]
origin: {kind: modelled}
hardware:
  compute_units: 64
  wave_size: 64
  clock_mhz: 1500
  memory_gbs: 484
  cache_bytes_per_cycle: 24
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 65536
  threads_per_unit: 2560
  rates: {vector_s: 64, vector_d: 4, vector_i: 13, packed_h: 128, dot_q: 48}
