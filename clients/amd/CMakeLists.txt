# What can be tested of AMD support without a card.
find_package(GTest REQUIRED)
set(library ${PROJECT_SOURCE_DIR}/library)
set(here ${CMAKE_CURRENT_BINARY_DIR})

# Named like PyTorch's bundled copies, and kept out of the way of every other program.
add_library(stand_in_runtime SHARED stand_in_runtime.cpp)
add_library(stand_in_compiler SHARED stand_in_compiler.cpp)
set_target_properties(stand_in_runtime PROPERTIES OUTPUT_NAME amdhip64 LIBRARY_OUTPUT_DIRECTORY ${here})
set_target_properties(stand_in_compiler PROPERTIES OUTPUT_NAME hiprtc LIBRARY_OUTPUT_DIRECTORY ${here})
target_include_directories(stand_in_runtime PUBLIC ..)
# They declare HIP's types anew, so UBSan would find each call to be through a pointer of the wrong type.
target_compile_options(stand_in_runtime PUBLIC $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
target_link_libraries(stand_in_compiler PRIVATE stand_in_runtime)

add_executable(anyblas-hip-test stand_in_test.cpp)
target_link_libraries(anyblas-hip-test PRIVATE anyblas anyblas_logic anyblas-simulator stand_in_runtime GTest::gmock)
target_compile_definitions(anyblas-hip-test PRIVATE ANYBLAS_TEST_DIRECTORY="${here}")
add_dependencies(anyblas-hip-test stand_in_compiler)

# Real catalogs, of one kernel each.
add_test(NAME hip-stand-in-catalogs
    COMMAND anyblas-catalog-compiler --logic ${PROJECT_SOURCE_DIR}/tuning_logic --output ${here}/catalog
            --clang ${ANYBLAS_CLANG} --kernels ${library}/kernels --cache ${ANYBLAS_MODULE_CACHE}
            --only gemm_vector_sss_32_32 gfx900 gfx906 gfx1030)
set_tests_properties(hip-stand-in-catalogs PROPERTIES FIXTURES_SETUP hip_catalogs)
foreach(release 5.2 6.1 7.0)
    string(REPLACE . ";" numbers ${release})
    add_test(NAME hip-stand-in-${release} COMMAND anyblas-hip-test --gtest_brief=1 ${numbers})
    set_tests_properties(hip-stand-in-${release} PROPERTIES FIXTURES_REQUIRED hip_catalogs RESOURCE_LOCK hip_cache)
endforeach()

# With no card the library never reaches its compiler, so this program has its own copy of that code.
add_executable(anyblas-amd-test matrix_layouts_test.cpp real_runtime_test.cpp ${library}/tools/catalog/amd_metadata.cpp
    ${library}/src/runtime/hip_api.cpp ${library}/src/runtime/hip_code.cpp ${library}/src/runtime/shared_library.cpp)
anyblas_embed_kernels(anyblas-amd-test)
target_include_directories(anyblas-amd-test PRIVATE .. ${library}/tools/catalog)
target_include_directories(anyblas-amd-test SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})
target_link_libraries(anyblas-amd-test PRIVATE anyblas anyblas_logic GTest::gtest_main)
target_compile_definitions(anyblas-amd-test PRIVATE
    ANYBLAS_AMD_FALLBACK="${PROJECT_BINARY_DIR}/library/fallback/gfx-generic.catalog")
add_test(NAME amd-matrix-layouts COMMAND anyblas-amd-test --gtest_filter=matrix_layouts.*)
add_test(NAME hip-real COMMAND anyblas-amd-test --gtest_filter=real_hip.*)
set_tests_properties(hip-real PROPERTIES SKIP_REGULAR_EXPRESSION "no HIP runtime is installed")

foreach(target stand_in_runtime stand_in_compiler anyblas-hip-test anyblas-amd-test)
    anyblas_compile_quickly(${target} UNOPTIMISED)
    set_target_properties(${target} PROPERTIES DEFINE_SYMBOL "")
endforeach()

foreach(check instructions every-target)
    add_test(NAME amd-${check} COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-amd-code.sh ${PROJECT_BINARY_DIR} ${check})
endforeach()
