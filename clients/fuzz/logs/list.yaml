base: &base {transA: [N, T], M: 64, outofplace: true}
Tests:
- <<: *base
  function: gemm_ex
  precision: {a_type: f16_r, b_type: f16_r, c_type: f16_r, d_type: f16_r, compute_type: f32_r}
  size: [{N: 512, K: 512}, {N: 8, K: 4096}]
