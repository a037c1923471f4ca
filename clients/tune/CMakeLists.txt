set(catalog_tools ${PROJECT_SOURCE_DIR}/library/tools/catalog)
add_executable(anyblas-tune contest.cpp jobs.cpp main.cpp new_tiles.cpp results.cpp sweep.cpp tuner.cpp workshop.cpp
    ${catalog_tools}/amd_metadata.cpp ${catalog_tools}/toolchain.cpp)
target_include_directories(anyblas-tune PRIVATE ${catalog_tools})
target_include_directories(anyblas-tune SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})
set_property(SOURCE workshop.cpp PROPERTY COMPILE_DEFINITIONS
    ANYBLAS_CLANG="${ANYBLAS_CLANG}" ANYBLAS_PTXAS="${ANYBLAS_PTXAS}")
target_link_libraries(anyblas-tune PRIVATE anyblas_clients PkgConfig::yaml_cpp)
anyblas_compile_quickly(anyblas-tune UNOPTIMISED)
install(TARGETS anyblas-tune)

# The build tree is laid out like an installation here too.
file(RELATIVE_PATH workloads_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/anyblas/workloads)
configure_file(report.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/anyblas-report @ONLY)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/anyblas)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/clients/workloads ${PROJECT_BINARY_DIR}/share/anyblas/workloads SYMBOLIC)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/anyblas-report TYPE BIN)

if(NOT ANYBLAS_BUILD_TESTS)
    return()
endif()
add_executable(anyblas-logged-program ${PROJECT_SOURCE_DIR}/clients/samples/sgemm.c)
target_link_libraries(anyblas-logged-program PRIVATE anyblas)
add_test(NAME tune-host
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test/check-host.sh ${PROJECT_BINARY_DIR} $<TARGET_FILE:anyblas-logged-program>)

# The peer lies beside the stand-in runtime, as rocBLAS does beside the real one.
add_library(stand_in_card MODULE test/stand_in_card.cpp)
add_library(stand_in_rocblas MODULE test/stand_in_rocblas.cpp)
target_link_libraries(stand_in_card PRIVATE anyblas anyblas_headers anyblas-simulator)
set_target_properties(stand_in_rocblas PROPERTIES OUTPUT_NAME rocblas SUFFIX .so.4)
foreach(target stand_in_card stand_in_rocblas)
    target_link_libraries(${target} PRIVATE stand_in_runtime)
    anyblas_compile_quickly(${target} UNOPTIMISED)
    set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/clients/amd)
endforeach()
add_test(NAME tune-stand-in
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test/check-amd.sh ${PROJECT_BINARY_DIR} $<TARGET_FILE:stand_in_card>
            --logic ${PROJECT_SOURCE_DIR}/tuning_logic --clang ${ANYBLAS_CLANG}
            --kernels ${PROJECT_SOURCE_DIR}/library/kernels --cache ${ANYBLAS_MODULE_CACHE})
