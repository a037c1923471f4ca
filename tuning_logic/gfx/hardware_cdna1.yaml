# MI100. Its accumulators are a second file of as many registers.
format: 1
targets: [gfx908]
origin: {kind: modelled}
hardware:
  compute_units: 120
  wave_size: 64
  clock_mhz: 1500
  memory_gbs: 1228
  cache_bytes_per_cycle: 32
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 65536
  threads_per_unit: 2560
  rates: {vector_s: 64, vector_d: 32, vector_i: 13, matrix_s: 128, matrix_h: 512, matrix_b: 256, matrix_q: 512}
