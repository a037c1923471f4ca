format: 1
targets: [cpu-avx2]
origin: {kind: modelled}
hardware:
  shared_bytes_per_unit: 524288
  rates: {vector_s: 16, vector_d: 8}
