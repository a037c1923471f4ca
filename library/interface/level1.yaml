# Level 1 and its _ex forms. README.md describes the format.
asum:
  doc: result = the sum of |re| + |im| over x.
  types: s d sc=cs dz=zd
  netlib: all
  args: n, in x incx, batch_count, result:2
nrm2:
  doc: result = the Euclidean norm of x, without needless overflow or underflow.
  types: s d sc=cs dz=zd
  netlib: all
  args: n, in x incx, batch_count, result:2
nrm2_ex:
  doc: nrm2 with the types as arguments.
  routine: nrm2
  args: n, in x x_type incx, batch_count, result result_type, execution_type
iamax:
  doc: result = the 1-based index of the first element of x with the largest |re| + |im|.
  name: i?amax*
  types: s d c z
  netlib: all
  args: n, in x incx, batch_count, result:index
iamin:
  doc: result = the 1-based index of the first element of x with the smallest |re| + |im|.
  name: i?amin*
  types: s d c z
  args: n, in x incx, batch_count, result:index
dot:
  doc: result = x^T y.
  types: h bf=b s d
  netlib: s d
  args: &dot n, in x incx, in y incy, batch_count, result
dotu:
  doc: result = x^T y, without conjugation.
  routine: dot
  bench: dot*
  types: c z
  netlib: all
  args: *dot
dotc:
  doc: result = x^H y.
  types: c z
  netlib: all
  args: *dot
dot_ex:
  doc: result = x^T y, with the types as arguments.
  routine: dot
  args: &dot_ex n, in x x_type incx, in y y_type incy, batch_count, result result_type, execution_type
dotc_ex:
  doc: result = x^H y, with the types as arguments.
  routine: dotc
  args: *dot_ex
axpy:
  doc: y = alpha x + y.
  types: h s d c z
  netlib: s d c z
  args: n, alpha, in x incx, inout y incy
axpy_ex:
  doc: y = alpha x + y, with the types as arguments.
  routine: axpy
  args: n, alpha alpha_type, in x x_type incx, inout y y_type incy, batch_count, execution_type
scal:
  doc: x = alpha x. It multiplies even by 0, so a NaN stays.
  types: s d c z cs=cs zd=zd
  netlib: all
  args: n, alpha:2, inout x incx
scal_ex:
  doc: x = alpha x, with the types as arguments.
  routine: scal
  args: n, alpha alpha_type, inout x x_type incx, batch_count, execution_type
copy:
  doc: y = x.
  types: s d c z
  netlib: all
  args: n, in x incx, out y incy
swap:
  doc: Exchanges x and y.
  types: s d c z
  netlib: all
  args: n, inout x incx, inout y incy
rot:
  doc: (x, y) = (c x + s y, c y - conj(s) x).
  types: s d c z cs=cs zd=zd
  netlib: s d cs zd
  args: n, inout x incx, inout y incy, scalar c:real, scalar s:2
rot_ex:
  doc: rot with the types as arguments.
  routine: rot
  args: n, inout x x_type incx, inout y y_type incy, scalar c:cs_type, scalar s cs_type, batch_count, execution_type
rotg:
  doc: Finds the rotation (c, s) that turns (a, b) into (r, 0); a becomes r. All four follow the pointer mode.
  types: s d c z
  netlib: all
  args: inout scalars a, inout scalars b, out scalars c:real, out scalars s
rotm:
  doc: Applies to x and y the modified Givens rotation in the 5 elements of param, which follows the pointer mode.
  types: s d
  netlib: all
  args: n, inout x incx, inout y incy, in scalars param
rotmg:
  doc: Finds the modified Givens rotation that zeroes the second element of (sqrt(d1) x1, sqrt(d2) y1).
  types: s d
  netlib: all
  args: inout scalars d1, inout scalars d2, inout scalars x1, in scalars y1, out scalars param
