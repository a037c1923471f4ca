# Level 2. README.md describes the format.
gemv:
  doc: &gemv y = alpha op(A) x + beta y, where A is m by n.
  types: s d c z
  netlib: all
  args: transA, m, n, alpha, in A lda, in x incx, beta, inout y incy
gemv_mixed:
  doc: *gemv
  name: "?gemv*"
  routine: gemv
  bench: gemv*
  types: hsh=hhs hss=hss tst=bbs tss=bss
  forms: batched strided 64
  args: transA, m, n, alpha:3, in A lda, in x incx, beta:3, inout y:2 incy
gbmv:
  doc: y = alpha op(A) x + beta y, where A is m by n with kl diagonals below the main one and ku above.
  types: s d c z
  netlib: all
  args: transA, m, n, kl, ku, alpha, in A lda, in x incx, beta, inout y incy
symv:
  doc: y = alpha A x + beta y, where A is symmetric.
  types: s d c z
  netlib: s d
  checks_in_query: true
  args: &symv uplo, n, alpha, in A lda, in x incx, beta, inout y incy
hemv:
  doc: y = alpha A x + beta y, where A is Hermitian.
  types: c z
  netlib: all
  checks_in_query: true
  args: *symv
sbmv:
  doc: y = alpha A x + beta y, where A is symmetric with k diagonals on each side.
  types: s d
  netlib: all
  args: &sbmv uplo, n, k, alpha, in A lda, in x incx, beta, inout y incy
hbmv:
  doc: y = alpha A x + beta y, where A is Hermitian with k diagonals on each side.
  types: c z
  netlib: all
  args: *sbmv
spmv:
  doc: y = alpha A x + beta y, where A is symmetric and packed.
  types: s d
  netlib: all
  args: &spmv uplo, n, alpha, in AP, in x incx, beta, inout y incy
hpmv:
  doc: y = alpha A x + beta y, where A is Hermitian and packed.
  types: c z
  netlib: all
  args: *spmv
trmv:
  doc: x = op(A) x, where A is triangular.
  types: s d c z
  netlib: all
  checks_in_query: true
  args: &trmv uplo, transA, diag, n, in A lda, inout x incx
tbmv:
  doc: x = op(A) x, where A is triangular with k diagonals beside the main one.
  types: s d c z
  netlib: all
  checks_in_query: true
  args: &tbmv uplo, transA, diag, n, k, in A lda, inout x incx
tpmv:
  doc: x = op(A) x, where A is triangular and packed.
  types: s d c z
  netlib: all
  checks_in_query: true
  args: &tpmv uplo, transA, diag, n, in AP, inout x incx
trsv:
  doc: x = op(A)^-1 x, where A is triangular.
  types: s d c z
  netlib: all
  checks_in_query: true
  args: *trmv
tbsv:
  doc: x = op(A)^-1 x, where A is triangular with k diagonals beside the main one.
  types: s d c z
  netlib: all
  args: *tbmv
tpsv:
  doc: x = op(A)^-1 x, where A is triangular and packed.
  types: s d c z
  netlib: all
  args: *tpmv
ger:
  doc: A = alpha x y^T + A, where A is m by n.
  types: s d
  netlib: all
  args: &ger m, n, alpha, in x incx, in y incy, inout A lda
geru:
  doc: A = alpha x y^T + A, where A is m by n, without conjugation.
  routine: ger
  types: c z
  netlib: all
  args: *ger
gerc:
  doc: A = alpha x y^H + A, where A is m by n.
  types: c z
  netlib: all
  args: *ger
syr:
  doc: A = alpha x x^T + A, on one triangle.
  types: s d c z
  netlib: s d
  args: uplo, n, alpha, in x incx, inout A lda
her:
  doc: A = alpha x x^H + A, on one triangle.
  types: c z
  netlib: all
  args: uplo, n, alpha:real, in x incx, inout A lda
spr:
  doc: A = alpha x x^T + A, where A is packed.
  types: s d c z
  netlib: s d
  args: uplo, n, alpha, in x incx, inout AP
hpr:
  doc: A = alpha x x^H + A, where A is packed.
  types: c z
  netlib: all
  args: uplo, n, alpha:real, in x incx, inout AP
syr2:
  doc: A = alpha x y^T + alpha y x^T + A, on one triangle.
  types: s d c z
  netlib: s d
  args: &syr2 uplo, n, alpha, in x incx, in y incy, inout A lda
her2:
  doc: A = alpha x y^H + conj(alpha) y x^H + A, on one triangle.
  types: c z
  netlib: all
  args: *syr2
spr2:
  doc: A = alpha x y^T + alpha y x^T + A, where A is packed.
  types: s d
  netlib: all
  args: &spr2 uplo, n, alpha, in x incx, in y incy, inout AP
hpr2:
  doc: A = alpha x y^H + conj(alpha) y x^H + A, where A is packed.
  types: c z
  netlib: all
  args: *spr2
