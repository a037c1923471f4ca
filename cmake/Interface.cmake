# The public interface of the target `anyblas`: its headers, and the code generated from the routines' statements.
set(statements
    gemm.yaml
    level1.yaml
    level2.yaml
    level3.yaml
)
list(TRANSFORM statements PREPEND ${PROJECT_SOURCE_DIR}/library/interface/)

set(library_directory ${PROJECT_SOURCE_DIR}/library)
set(generated ${PROJECT_BINARY_DIR}/library/interface)
set(ANYBLAS_PUBLIC_INCLUDES ${library_directory}/include ${generated}/include)
configure_file(${library_directory}/include/anyblas/version.h.in ${generated}/include/anyblas/version.h @ONLY)

file(GLOB generator_sources CONFIGURE_DEPENDS ${library_directory}/tools/interface/*.cpp)
add_executable(anyblas-interface ${generator_sources})
target_link_libraries(anyblas-interface PRIVATE fmt::fmt PkgConfig::yaml_cpp)
anyblas_compile_quickly(anyblas-interface UNOPTIMISED)
set_target_properties(anyblas-interface PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated})

set(outputs include/rocblas/internal/rocblas-functions.h include/rocblas/internal/rocblas-beta.h api/routines.hpp
    functions.cpp entry_points.cpp thunks.cpp netlib_entry_points.cpp include/rocblas/rocblas_module.f90
    include/anyblas/anyblas_module.f90)
list(TRANSFORM outputs PREPEND ${generated}/)
file(GLOB_RECURSE written_headers CONFIGURE_DEPENDS ${library_directory}/include/*.h)
add_custom_command(OUTPUT ${generated}/stamp BYPRODUCTS ${outputs}
    COMMAND anyblas-interface ${generated} ${library_directory}/include ${statements}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
    DEPENDS anyblas-interface ${statements} ${written_headers}
    COMMENT "Generating the interface" VERBATIM)
add_custom_target(anyblas_interface DEPENDS ${generated}/stamp)
add_dependencies(anyblas anyblas_interface)

foreach(directory ${ANYBLAS_PUBLIC_INCLUDES})
    target_include_directories(anyblas PUBLIC $<BUILD_INTERFACE:${directory}>)
    target_include_directories(anyblas_headers INTERFACE $<BUILD_INTERFACE:${directory}>)
endforeach()
target_include_directories(anyblas PRIVATE ${generated})

add_library(anyblas_function_table OBJECT ${generated}/functions.cpp)
target_link_libraries(anyblas_function_table PRIVATE anyblas_headers)
add_dependencies(anyblas_function_table anyblas_interface)
target_sources(anyblas PRIVATE ${generated}/entry_points.cpp $<TARGET_OBJECTS:anyblas_function_table>)
# A caller may pass any value for an enum. More than -O1 gains nothing on code that only passes arguments on.
set_source_files_properties(${generated}/entry_points.cpp PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=enum"
    SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(${generated}/thunks.cpp PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=enum")

# For the clients: api/functions.hpp, with a call of each public function.
add_library(anyblas_calls STATIC EXCLUDE_FROM_ALL ${generated}/thunks.cpp $<TARGET_OBJECTS:anyblas_function_table>)
target_link_libraries(anyblas_calls PUBLIC anyblas anyblas_headers)
add_dependencies(anyblas_calls anyblas_interface)

# nodelete: loaded kernels, worker threads and a program's late destructors all outlive a dlclose.
function(anyblas_link_as_library target exports)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

set(exports ${library_directory}/src/api/exports.map)
anyblas_link_as_library(anyblas ${exports})
# The tarball brings the libraries that this one needs in anyblas/runtime.
set_target_properties(anyblas PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN/anyblas/runtime)
