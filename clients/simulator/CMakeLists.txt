find_library(BOOST_CONTEXT_LIBRARY boost_context REQUIRED)
execute_process(COMMAND ${ANYBLAS_CLANG} -dumpversion OUTPUT_VARIABLE clang_version OUTPUT_STRIP_TRAILING_WHITESPACE)

set(plug_in_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anyblas)
add_library(anyblas-simulator SHARED compiler.cpp device.cpp memory.cpp scheduler.cpp targets.cpp)
target_include_directories(anyblas-simulator PUBLIC ..)
target_compile_definitions(anyblas-simulator PRIVATE
    ANYBLAS_CLANG="${ANYBLAS_CLANG}" ANYBLAS_CLANG_VERSION="${clang_version}")
target_link_libraries(anyblas-simulator PRIVATE anyblas_logic fmt::fmt ${BOOST_CONTEXT_LIBRARY} ${CMAKE_DL_LIBS})
set_target_properties(anyblas-simulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${plug_in_directory} INSTALL_RPATH $ORIGIN/runtime)
anyblas_compile_quickly(anyblas-simulator)
# Sanitizers do not follow a switch of fibers.
set_source_files_properties(scheduler.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)

# Kernels are compiled from the headers beside the plug-in: in the build tree, links to the sources.
file(MAKE_DIRECTORY ${plug_in_directory})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/library/kernels ${plug_in_directory}/kernels SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${plug_in_directory}/simulator SYMBOLIC)
install(TARGETS anyblas-simulator DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyblas)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/library/kernels ${CMAKE_CURRENT_SOURCE_DIR}
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyblas FILES_MATCHING PATTERN *.hpp PATTERN host EXCLUDE PATTERN test EXCLUDE)

if(NOT ANYBLAS_BUILD_TESTS)
    return()
endif()
# The sanitizer is only linked: the simulator then compiles its kernels with it.
find_package(GTest REQUIRED)
add_library(simulator_tests OBJECT test/simulator_test.cpp)
target_link_libraries(simulator_tests PUBLIC anyblas-simulator anyblas_logic GTest::gtest_main)
anyblas_compile_quickly(simulator_tests UNOPTIMISED)
foreach(test anyblas-simulator-test anyblas-simulator-asan-test)
    add_executable(${test})
    target_link_libraries(${test} PRIVATE simulator_tests)
    add_test(NAME ${test} COMMAND ${test})
endforeach()
target_link_options(anyblas-simulator-asan-test PRIVATE -fsanitize=address)
