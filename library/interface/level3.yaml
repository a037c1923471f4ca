# Level 3 beyond gemm, and its extensions. README.md describes the format.
gemmt:
  doc: C = alpha op(A) op(B) + beta C, on one triangle of an n by n C.
  types: s d c z
  netlib: all
  netlib_name: "?gemmtr"
  args: uplo, transA, transB, n, k, alpha, in A lda, in B ldb, beta, inout C ldc
symm:
  doc: C = alpha A B + beta C (left) or alpha B A + beta C (right), where A is symmetric and C is m by n.
  types: s d c z
  netlib: all
  args: &symm side, uplo, m, n, alpha, in A lda, in B ldb, beta, inout C ldc
hemm:
  doc: C = alpha A B + beta C (left) or alpha B A + beta C (right), where A is Hermitian and C is m by n.
  types: c z
  netlib: all
  args: *symm
syrk:
  doc: C = alpha op(A) op(A)^T + beta C, on one triangle; op(A) is n by k.
  types: s d c z
  netlib: all
  args: uplo, transA, n, k, alpha, in A lda, beta, inout C ldc
herk:
  doc: C = alpha op(A) op(A)^H + beta C, on one triangle; op(A) is n by k.
  types: c z
  netlib: all
  args: uplo, transA, n, k, alpha:real, in A lda, beta:real, inout C ldc
syrk_ex:
  doc: syrk with the types as arguments. alpha and beta have execution_type.
  routine: syrk
  forms: plain
  args: uplo, transA, n, k, alpha, in A a_type lda, beta, inout C c_type ldc, execution_type
herk_ex:
  doc: herk with the types as arguments. alpha and beta have the real type of execution_type.
  routine: herk
  forms: plain
  args: uplo, transA, n, k, alpha:real, in A a_type lda, beta:real, inout C c_type ldc, execution_type
syr2k:
  doc: C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, on one triangle; op(A) and op(B) are n by k.
  types: s d c z
  netlib: all
  args: &syr2k uplo, transA, n, k, alpha, in A lda, in B ldb, beta, inout C ldc
her2k:
  doc: C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, on one triangle; op(A) and op(B) are n by k.
  types: c z
  netlib: all
  args: &her2k uplo, transA, n, k, alpha, in A lda, in B ldb, beta:real, inout C ldc
syrkx:
  doc: C = alpha op(A) op(B)^T + beta C, on one triangle. The caller vouches that the product is symmetric.
  types: s d c z
  args: *syr2k
herkx:
  doc: C = alpha op(A) op(B)^H + beta C, on one triangle. The caller vouches that the product is Hermitian.
  types: c z
  args: *her2k
trmm:
  doc: C = alpha op(A) B (left) or alpha B op(A) (right), where A is triangular and C is m by n. C may be B.
  types: s d c z
  netlib: all
  args: side, uplo, transA, diag, m, n, alpha, in A lda, in B ldb, out C ldc
trsm:
  doc: B = alpha op(A)^-1 B (left) or alpha B op(A)^-1 (right), where A is triangular and B is m by n.
  types: s d c z
  netlib: all
  checks_in_query: true
  args: &trsm side, uplo, transA, diag, m, n, alpha, in A lda, inout B ldb
trsm_ex:
  doc: trsm with the type as an argument. invA, the inverses of the diagonal blocks of A, is not needed and not read.
  routine: trsm
  implemented: has_classic_compute_type
  checks_in_query: true
  forms: plain batched strided
  args: [*trsm, "batch_count, in invA invA_size, compute_type"]
trtri:
  doc: invA = A^-1, where A is triangular. invA may be A.
  types: s d c z
  forms: plain batched strided
  args: uplo, diag, n, in A lda, out invA ldinvA
geam:
  doc: C = alpha op(A) + beta op(B), where C is m by n. C may be an A or a B that is not transposed.
  types: s d c z
  args: transA, transB, m, n, alpha, in A lda, beta, in B ldb, out C ldc
geam_ex:
  doc: "min_plus: D = min(beta C, min over l of alpha (A[i,l] + B[l,j])). plus_min: D = beta C + sum of min(alpha A, alpha B)."
  forms: plain
  args: transA, transB, m, n, k, alpha, in A a_type lda, in B b_type ldb, beta, in C c_type ldc, out D d_type ldd,
    compute_type, geam_ex_op
dgmm:
  doc: C = diag(x) A (left) or A diag(x) (right), where C is m by n.
  types: s d c z
  args: side, m, n, in A lda, in x incx, out C ldc
