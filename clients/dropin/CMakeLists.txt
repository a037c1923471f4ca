# The drop-in libraries, the headers and the Fortran modules, as other people's programs use them.
find_package(GTest REQUIRED)
set(here ${CMAKE_CURRENT_SOURCE_DIR})

add_executable(anyblas-classic-test classic_test.cpp)
target_link_libraries(anyblas-classic-test PRIVATE anyblas-netlib GTest::gmock_main)
anyblas_compile_quickly(anyblas-classic-test UNOPTIMISED)
add_dependencies(anyblas-classic-test anyblas-simulator)

add_executable(anyblas-classic-bench classic_bench.c)
target_link_libraries(anyblas-classic-bench PRIVATE anyblas-netlib)
# With a RUNPATH, LD_LIBRARY_PATH can name another BLAS.
target_link_options(anyblas-classic-bench PRIVATE LINKER:--enable-new-dtags)

function(add_classic_suite name filter)
    add_test(NAME classic-${name} COMMAND anyblas-classic-test --gtest_brief=1 --gtest_filter=${filter})
    set_tests_properties(classic-${name} PROPERTIES ENVIRONMENT "${ARGN}")
endfunction()
add_classic_suite(host -offload.*:broken_gpu.* ANYBLAS_DEVICE=host)
add_classic_suite(gpu level3.* ANYBLAS_DEVICE=sim:gfx1010 ANYBLAS_OFFLOAD=always)
add_classic_suite(offload offload.* ANYBLAS_DEVICE=sim:gfx1010 ANYBLAS_OFFLOAD=explain ANYBLAS_NUM_THREADS=1)
add_classic_suite(absent-gpu broken_gpu.* ANYBLAS_DEVICE=cuda:99 ANYBLAS_OFFLOAD=always)
# Without a place for its kernels, the simulator fails in the middle of a call.
add_classic_suite(failing-gpu broken_gpu.* ANYBLAS_DEVICE=sim:gfx1010 ANYBLAS_OFFLOAD=always ANYBLAS_CACHE_DIR=/dev/null)

# Debian's libblas-test. Other systems keep netlib's testers elsewhere, or have none.
set(netlib ${here}/check-netlib.sh $<TARGET_FILE_DIR:anyblas-netlib> /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas)
add_test(NAME netlib COMMAND ${netlib} "1 2 3" "s d c z")
add_test(NAME netlib-gpu COMMAND ${netlib} 3 c)
set_tests_properties(netlib PROPERTIES ENVIRONMENT ANYBLAS_DEVICE=host)
set_tests_properties(netlib-gpu PROPERTIES ENVIRONMENT "ANYBLAS_DEVICE=sim:gfx1010;ANYBLAS_OFFLOAD=always")
set_tests_properties(netlib netlib-gpu PROPERTIES SKIP_REGULAR_EXPRESSION "testers are not installed")

add_test(NAME rocblas-drop-in COMMAND ${here}/check-rocblas.sh ${PROJECT_BINARY_DIR})
add_test(NAME fortran COMMAND ${here}/check-fortran.sh ${PROJECT_BINARY_DIR})
add_test(NAME hip-headers COMMAND ${here}/check-headers.sh ${PROJECT_BINARY_DIR} ${ANYBLAS_CLANG})
set_tests_properties(hip-headers PROPERTIES SKIP_REGULAR_EXPRESSION "headers are not installed")

if(PROJECT_IS_TOP_LEVEL)
    add_test(NAME packages COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-packages.sh ${PROJECT_BINARY_DIR})
endif()
