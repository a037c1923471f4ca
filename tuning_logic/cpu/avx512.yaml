format: 1
targets: [cpu-avx512]
origin: {kind: modelled}
hardware:
  shared_bytes_per_unit: 1048576
  rates: {vector_s: 32, vector_d: 16}
