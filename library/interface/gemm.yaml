# The general matrix product. README.md describes the format.
gemm:
  doc: C = alpha op(A) op(B) + beta C, where C is m by n and op(A) is m by k.
  types: h s d c z
  netlib: s d c z
  args: &gemm transA, transB, m, n, k, alpha, in A lda, in B ldb, beta, inout C ldc
gemm_ex:
  routine: gemm
  doc: D = alpha op(A) op(B) + beta C, with the types as arguments. alpha and beta have compute_type; D may be C.
  checks_in_query: true
  args:
    - &gemm_ex "transA, transB, m, n, k, alpha, in A a_type lda, in B b_type ldb, beta, in C c_type ldc"
    - "out D d_type ldd, batch_count, compute_type, algo, solution_index, flags"
gemm_ex_get_solutions:
  doc: Stores up to *list_size solution indices that can run this call, fastest first; with a null list, their number.
  name: gemm*_ex_get_solutions
  bench: ""
  header: beta
  forms: plain batched strided
  args: [*gemm_ex, "out D d_type ldd, batch_count, compute_type, algo, flags, list_array, list_size"]
gemm_ex_get_solutions_by_type:
  doc: &by_type Stores up to *list_size solution indices of these types, which may not fit every shape; or their number.
  bench: ""
  header: beta
  forms: plain
  args: &types input_type, output_type, compute_type, flags, list_array, list_size
gemm_batched_ex_get_solutions_by_type:
  doc: *by_type
  routine: gemm_ex_get_solutions_by_type
  bench: ""
  header: beta
  forms: plain
  args: *types
gemm_ex3:
  doc: Returns rocblas_status_not_implemented, since there are no 8-bit floating-point kernels.
  name: gemm*_ex3
  implemented: false
  header: beta
  forms: plain batched strided
  args: [*gemm_ex, "out D d_type ldd, batch_count, ex3_compute_type, algo, solution_index, flags"]
gemm_kernel_name:
  doc: Returns rocblas_status_not_implemented, as in rocBLAS.
  name: "?gemm_kernel_name"
  implemented: false
  types: h s d
  forms: strided
  args: *gemm
