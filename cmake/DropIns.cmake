# librocblas.so.4, librocblas.so.5 and libblas.so.3. They lie under lib/anyblas, where neither the loader nor CMake looks
# unasked. Each is a whole library, linked from libanyblas's objects: a stub that forwarded to libanyblas would lose to
# the library that it is preloaded over, and could not be reached through a link in another directory.
add_custom_target(anyblas-drop-ins)

function(add_drop_in target directory name exports)
    add_library(${target} SHARED src/api/release.cpp $<TARGET_OBJECTS:anyblas_function_table>
        "$<FILTER:$<TARGET_OBJECTS:anyblas>,EXCLUDE,/release\\.cpp\\.>" ${ARGN})
    target_link_libraries(${target} PRIVATE anyblas_logic)
    anyblas_link_as_library(${target} ${exports})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY ${resource_directory}/${directory} INSTALL_RPATH $ORIGIN/../runtime)
    add_dependencies(${target} anyblas)
    add_dependencies(anyblas-drop-ins ${target})
endfunction()

set(rocblas_directory ${resource_directory}/rocblas)
set(rocblas_destination ${CMAKE_INSTALL_LIBDIR}/anyblas/rocblas)
add_drop_in(anyblas-rocblas-4 rocblas rocblas ${exports})
add_drop_in(anyblas-rocblas-5 rocblas rocblas ${exports})
target_compile_definitions(anyblas-rocblas-5 PRIVATE ANYBLAS_AS_ROCBLAS_5)
# librocblas.so is version 4, like the header. With a version of its own, CMake would give that link to 5 as well.
set_property(TARGET anyblas-rocblas-4 PROPERTY SOVERSION 4)
set_property(TARGET anyblas-rocblas-5 PROPERTY SUFFIX .so.5)
install(TARGETS anyblas-rocblas-4 anyblas-rocblas-5 DESTINATION ${rocblas_destination})

# ollama takes the names of these files for the list of GPUs that work. The generic kernels serve them all.
foreach(target IN LISTS known_amd_targets)
    file(CONFIGURE OUTPUT ${rocblas_directory}/rocblas/library/TensileLibrary_lazy_${target}.dat CONTENT "")
endforeach()
install(DIRECTORY ${rocblas_directory}/rocblas DESTINATION ${rocblas_destination})

# The name by which a line of the bench log calls the bench.
if(ANYBLAS_BUILD_CLIENTS OR ANYBLAS_BUILD_TESTS)
    file(CREATE_LINK ../../../bin/anyblas-bench ${rocblas_directory}/rocblas-bench SYMBOLIC)
    file(RELATIVE_PATH bench ${CMAKE_INSTALL_FULL_LIBDIR}/anyblas/rocblas ${CMAKE_INSTALL_FULL_BINDIR}/anyblas-bench)
    file(CREATE_LINK ${bench} ${CMAKE_CURRENT_BINARY_DIR}/rocblas-bench SYMBOLIC)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rocblas-bench DESTINATION ${rocblas_destination})
endif()

file(RELATIVE_PATH package_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/anyblas/rocblas/cmake ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/rocblas-config.cmake.in rocblas-config.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rocblas-config.cmake ${CMAKE_CURRENT_LIST_DIR}/rocblas-config-version.cmake
    DESTINATION ${rocblas_destination}/cmake)

file(GLOB netlib_sources CONFIGURE_DEPENDS netlib/*.cpp)
add_drop_in(anyblas-netlib netlib blas ${CMAKE_CURRENT_SOURCE_DIR}/netlib/exports.map ${netlib_sources}
    ${generated}/netlib_entry_points.cpp)
set_property(TARGET anyblas-netlib PROPERTY SOVERSION 3)
target_include_directories(anyblas-netlib PRIVATE . ${generated})
anyblas_compile_quickly(anyblas-netlib)
# Ubuntu's packages are linked with -Bsymbolic-functions, under which a program could not replace xerbla.
target_link_options(anyblas-netlib PRIVATE LINKER:-Bno-symbolic)
install(TARGETS anyblas-netlib DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyblas/netlib)
