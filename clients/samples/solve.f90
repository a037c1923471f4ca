! Solves L X = B for a lower triangular L on the default device: a GPU if there is one, else the CPU.
!
!     gfortran $(pkg-config --variable=fortran_modules anyblas) solve.f90 $(pkg-config --libs anyblas) -o solve
program solve
  use anyblas
  implicit none
  integer, parameter :: m = 60, n = 7, bytes = 8
  real(c_double), target :: l(m, m), x(m, n), b(m, n), alpha = 1
  type(c_ptr), target :: handle, device_l, device_b
  integer :: i

  call random_number(l)
  call random_number(x)
  do i = 1, m
    l(:i - 1, i) = 0
    l(i, i) = m
  end do
  b = matmul(l, x)

  ! Handles, arrays and scalars are all passed as type(c_ptr).
  call check(rocblas_create_handle(c_loc(handle)))
  call check(anyblas_malloc(handle, c_loc(device_l), c_sizeof(l)))
  call check(anyblas_malloc(handle, c_loc(device_b), c_sizeof(b)))
  call check(rocblas_set_matrix(m, m, bytes, c_loc(l), m, device_l, m))
  call check(rocblas_set_matrix(m, n, bytes, c_loc(b), m, device_b, m))
  call check(rocblas_dtrsm(handle, rocblas_side_left, rocblas_fill_lower, rocblas_operation_none, &
                           rocblas_diagonal_non_unit, m, n, c_loc(alpha), device_l, m, device_b, m))
  call check(rocblas_get_matrix(m, n, bytes, device_b, m, c_loc(b), m))
  call check(anyblas_free(handle, device_l))
  call check(anyblas_free(handle, device_b))
  call check(rocblas_destroy_handle(handle))

  print '(a, es8.1)', 'dtrsm: the largest error is ', maxval(abs(b - x))
  if (.not. all(abs(b - x) < m * epsilon(alpha))) error stop

contains

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status == rocblas_status_success) return
    print *, 'rocblas_status', status
    error stop
  end subroutine

end program
