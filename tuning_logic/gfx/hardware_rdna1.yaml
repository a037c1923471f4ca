# RDNA 1 without dot products; the figures are an RX 5700 XT's. On RDNA a unit is a pair of compute units.
format: 1
targets: ["gfx101[03]"]
origin: {kind: modelled}
hardware:
  compute_units: 20
  wave_size: 32
  clock_mhz: 1800
  memory_gbs: 448
  cache_bytes_per_cycle: 64
  shared_bytes_per_cycle: 256
  shared_bytes_per_unit: 131072
  registers_per_unit: 131072
  threads_per_unit: 2560
  rates: {vector_s: 128, vector_d: 8, vector_i: 26, packed_h: 256, dot_q: 96}
