# Fiji and Polaris; the figures are an RX 580's.
format: 1
targets: ["gfx8??"]
origin: {kind: modelled}
hardware:
  compute_units: 36
  wave_size: 64
  clock_mhz: 1340
  memory_gbs: 256
  cache_bytes_per_cycle: 24
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 65536
  threads_per_unit: 2560
  rates: {vector_s: 64, vector_d: 4, vector_i: 13, dot_q: 48}
