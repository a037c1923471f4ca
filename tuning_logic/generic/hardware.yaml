# A middling GPU, for whatever a family's logic and the device itself leave unsaid.
format: 1
targets: ["gfx*", "sm_*"]
origin: {kind: modelled}
hardware:
  compute_units: 32
  wave_size: 32
  clock_mhz: 1700
  memory_gbs: 450
  cache_bytes_per_cycle: 32
  shared_bytes_per_cycle: 128
  shared_bytes_per_unit: 65536
  registers_per_unit: 65536
  threads_per_unit: 2048
  latency_cycles: 800
  launch_microseconds: 4
  rates: {vector_s: 128, vector_d: 8, vector_i: 32}
