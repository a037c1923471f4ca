! Calls through the rocblas module, with each kind of argument that it has.
program fortran_test
  use anyblas
  implicit none
  type(c_ptr), target :: handle
  integer :: failures = 0

  call expect(rocblas_create_handle(c_loc(handle)) == rocblas_status_success, 'create_handle')
  call test_settings()
  call test_reductions()
  call test_complex_batch()
  call test_strided_solve()
  call test_int8_gemm()
  call expect(rocblas_destroy_handle(handle) == rocblas_status_success, 'destroy_handle')
  if (failures > 0) error stop

contains

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) then
      print *, 'failed: ', what
      failures = failures + 1
    end if
  end subroutine

  subroutine succeed(status)
    integer(c_int), intent(in) :: status
    call expect(status == rocblas_status_success, 'a status')
  end subroutine

  function on_device(values, bytes) result(memory)
    type(c_ptr), intent(in) :: values
    integer, intent(in) :: bytes
    type(c_ptr), target :: memory
    call succeed(anyblas_malloc(handle, c_loc(memory), int(bytes, c_size_t)))
    call succeed(rocblas_set_vector(bytes, 1, values, 1, memory, 1))
  end function

  subroutine test_settings()
    integer(kind(rocblas_pointer_mode_host)), target :: mode
    integer(c_size_t), target :: bytes
    character(kind=c_char), target :: version(64)
    type(anyblas_device_info), target :: device
    call rocblas_initialize()
    call succeed(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_device))
    call succeed(rocblas_get_pointer_mode(handle, c_loc(mode)))
    call expect(mode == rocblas_pointer_mode_device, 'pointer mode')
    call succeed(rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host))

    call expect(logical(rocblas_is_managing_device_memory(handle)), 'managed workspace')
    call succeed(rocblas_set_device_memory_size(handle, 4096_c_size_t))
    call succeed(rocblas_get_device_memory_size(handle, c_loc(bytes)))
    call expect(bytes == 4096, 'workspace size')
    call expect(.not. logical(rocblas_is_managing_device_memory(handle)), 'fixed workspace')
    call succeed(rocblas_set_device_memory_size(handle, 0_c_size_t))

    call succeed(rocblas_get_version_string(c_loc(version), c_sizeof(version)))
    call expect(all(version(1:2) == ['4', '.']), 'version')
    call succeed(anyblas_get_handle_device(handle, c_loc(device)))
    call expect(any(device%isa(1) == ['c', 'g', 's']), 'device')
    call expect(rocblas_sscal(c_null_ptr, 1, c_null_ptr, c_null_ptr, 1) == rocblas_status_invalid_handle, 'null handle')
    call expect(rocblas_strsv(handle, rocblas_fill_full, rocblas_operation_none, rocblas_diagonal_unit, 1, &
                              c_null_ptr, 1, c_null_ptr, 1) == rocblas_status_invalid_value, 'illegal enum')
  end subroutine

  subroutine test_reductions()
    real(c_double), target :: x(4) = [1, -2, 7, 4], total
    integer(c_int64_t), target :: position
    type(c_ptr) :: device_x
    device_x = on_device(c_loc(x), 32)
    call succeed(rocblas_ddot(handle, 4, device_x, 1, device_x, -1, c_loc(total)))
    call expect(nint(total) == -20, 'ddot')
    position = -1
    call succeed(rocblas_idamax_64(handle, 4_c_int64_t, device_x, 1_c_int64_t, c_loc(position)))
    call expect(position == 3, 'idamax_64')
    call succeed(anyblas_free(handle, device_x))
  end subroutine

  subroutine test_complex_batch()
    complex(c_float_complex), target :: x(2) = [(1, 2), (3, 4)], alpha = (0, 1), scaled(2)
    type(c_ptr), target :: entries(2)
    type(c_ptr) :: device_entries
    integer :: i
    entries = [on_device(c_loc(x), 16), on_device(c_loc(x), 16)]
    device_entries = on_device(c_loc(entries), int(c_sizeof(entries)))
    call succeed(rocblas_cscal_batched(handle, 2, c_loc(alpha), device_entries, 1, 2))
    do i = 1, 2
      call succeed(rocblas_get_vector(2, 8, entries(i), 1, c_loc(scaled), 1))
      call expect(all(abs(scaled - alpha * x) <= 0), 'cscal_batched')
      call succeed(anyblas_free(handle, entries(i)))
    end do
    call succeed(anyblas_free(handle, device_entries))
  end subroutine

  ! One lower triangle for both entries, through a stride of 0.
  subroutine test_strided_solve()
    real(c_float), target :: a(2, 2) = reshape([2, 1, 99, 4], [2, 2]), b(2, 2) = reshape([2, 9, 4, 14], [2, 2]), one = 1
    type(c_ptr) :: device_a, device_b
    device_a = on_device(c_loc(a), 16)
    device_b = on_device(c_loc(b), 16)
    call succeed(rocblas_strsm_strided_batched(handle, rocblas_side_left, rocblas_fill_lower, rocblas_operation_none, &
                                               rocblas_diagonal_non_unit, 2, 1, c_loc(one), device_a, 2, 0_c_int64_t, &
                                               device_b, 2, 2_c_int64_t, 2))
    call succeed(rocblas_get_matrix(2, 2, 4, device_b, 2, c_loc(b), 2))
    call expect(all(abs(b - reshape([1, 2, 2, 3], [2, 2])) <= 0), 'strsm_strided_batched')
    call succeed(anyblas_free(handle, device_a))
    call succeed(anyblas_free(handle, device_b))
  end subroutine

  subroutine test_int8_gemm()
    integer(c_int8_t), target :: a(2, 3) = reshape(int([127, -100, 5, 6, 7, 8], c_int8_t), [2, 3])
    integer(c_int32_t), target :: c(2, 2) = 1, alpha = 2, beta = 3
    type(c_ptr) :: device_a, device_c
    device_a = on_device(c_loc(a), 6)
    device_c = on_device(c_loc(c), 16)
    call succeed(rocblas_gemm_ex(handle, rocblas_operation_none, rocblas_operation_transpose, 2, 2, 3, c_loc(alpha), &
                                 device_a, rocblas_datatype_i8_r, 2, device_a, rocblas_datatype_i8_r, 2, c_loc(beta), &
                                 device_c, rocblas_datatype_i32_r, 2, device_c, rocblas_datatype_i32_r, 2, &
                                 rocblas_datatype_i32_r, rocblas_gemm_algo_standard, 0, rocblas_gemm_flags_none))
    call succeed(rocblas_get_matrix(2, 2, 4, device_c, 2, c_loc(c), 2))
    call expect(all(c == 2 * matmul(int(a), transpose(int(a))) + 3), 'gemm_ex')
    call succeed(anyblas_free(handle, device_a))
    call succeed(anyblas_free(handle, device_c))
  end subroutine

end program
