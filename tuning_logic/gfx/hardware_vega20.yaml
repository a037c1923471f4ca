# Vega 20; the figures are an MI50's.
format: 1
targets: [gfx906]
origin: {kind: modelled}
hardware:
  compute_units: 60
  wave_size: 64
  clock_mhz: 1725
  memory_gbs: 1024
  cache_bytes_per_cycle: 24
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 65536
  threads_per_unit: 2560
  rates: {vector_s: 64, vector_d: 32, vector_i: 13, dot_h: 128, dot_q: 256}
