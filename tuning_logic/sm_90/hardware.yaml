# An H100 SXM. A device that is present reports its own unit count, clock and bandwidth.
format: 1
targets: [sm_90]
origin: {kind: modelled}
hardware:
  compute_units: 132
  clock_mhz: 1980
  memory_gbs: 3350
  cache_bytes_per_cycle: 46
  shared_bytes_per_unit: 232448
  latency_cycles: 1400
  launch_microseconds: 2
  rates: {vector_s: 128, vector_d: 64, vector_i: 64, matrix_d: 128, matrix_s: 1024, matrix_h: 2048, matrix_b: 2048, matrix_q: 4096}
