# RDNA 1 with dot products; the figures are an RX 5500 XT's.
format: 1
targets: ["gfx101[12]"]
origin: {kind: modelled}
hardware:
  compute_units: 11
  wave_size: 32
  clock_mhz: 1800
  memory_gbs: 224
  cache_bytes_per_cycle: 64
  shared_bytes_per_cycle: 256
  shared_bytes_per_unit: 131072
  registers_per_unit: 131072
  threads_per_unit: 2560
  rates: {vector_s: 128, vector_d: 8, vector_i: 26, dot_h: 256, dot_q: 512}
