find_package(GTest REQUIRED)
file(GLOB test_sources CONFIGURE_DEPENDS *.cpp)
add_executable(anyblas-test ${test_sources} ${PROJECT_SOURCE_DIR}/library/src/blas/head_start.cpp)
target_link_libraries(anyblas-test PRIVATE anyblas_clients anyblas_logic GTest::gtest)
target_compile_definitions(anyblas-test PRIVATE ROCBLAS_BETA_FEATURES_API ROCBLAS_NO_DEPRECATED_WARNINGS)
# The work is done in anyblas_clients and the library.
target_compile_options(anyblas-test PRIVATE ${unoptimised_options})
target_precompile_headers(anyblas-test PRIVATE <complex> <deque> <functional> <span> <fmt/core.h> <gtest/gtest.h>)
add_dependencies(anyblas-test anyblas-simulator)
install(TARGETS anyblas-test)

function(add_suite name device filter)
    add_test(NAME ${name} COMMAND anyblas-test --gtest_brief=1 --gtest_filter=${filter})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT ANYBLAS_DEVICE=${device} SKIP_REGULAR_EXPRESSION "this CPU does not have")
endfunction()

add_suite(host host "-*stress*")
# These span gigabytes of addresses but touch a few pages.
add_suite(host-far-offsets host "*stress_far_offsets*")
# Argument checks and the _64 batch and _ex forms run the same code on every device.
set(kernel_tests "*quick*-*bad_arg*:*batched_64:*_ex_64_*")
foreach(isa avx2 generic)
    add_suite(host-${isa} host:${isa} ${kernel_tests})
endforeach()
foreach(target gfx1010 gfx942)
    add_suite(sim-${target} sim:${target} "-*stress*")
endforeach()
# No AMD catalog has these kernels.
add_suite(sim-sm_80 sim:sm_80 "level1_by_element.*_single")

add_test(NAME exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-exports.sh ${CMAKE_NM} $<TARGET_FILE:anyblas>
    $<TARGET_FILE:anyblas-test>)
add_test(NAME bench COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-bench.sh $<TARGET_FILE:anyblas-bench>)
add_test(NAME selection COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-selection.sh ${PROJECT_BINARY_DIR})

add_executable(anyblas-exit-order exit_order.c)
target_link_libraries(anyblas-exit-order PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(anyblas-exit-order PRIVATE $<TARGET_PROPERTY:anyblas,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(anyblas-exit-order anyblas)
add_test(NAME exit-order COMMAND anyblas-exit-order $<TARGET_FILE:anyblas>)
set_tests_properties(exit-order PROPERTIES ENVIRONMENT ANYBLAS_DEVICE=host)

add_executable(anyblas-first-call first_call.c)
target_link_libraries(anyblas-first-call PRIVATE anyblas ${CMAKE_DL_LIBS})
add_test(NAME first-call COMMAND anyblas-first-call)
set_tests_properties(first-call PROPERTIES ENVIRONMENT ROCBLAS_LAYER=7 SKIP_RETURN_CODE 77)
