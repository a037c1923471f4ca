# Builds a catalog for each host ISA and each chosen GPU, and the three that the library carries as its fallback.
include(DeviceCompiler)
set(ANYBLAS_MODULE_CACHE ${PROJECT_BINARY_DIR}/modules CACHE PATH "Compiled kernels; builds may share it")
mark_as_advanced(ANYBLAS_MODULE_CACHE)

file(GLOB_RECURSE logic_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tuning_logic/*.yaml ${PROJECT_SOURCE_DIR}/tuning_logic/*.yml)
file(GLOB_RECURSE gpu_headers CONFIGURE_DEPENDS kernels/*.hpp)
list(FILTER gpu_headers EXCLUDE REGEX "/kernels/host/")
# Removing a logic file must rebuild the catalogs too.
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/logic_files.txt CONTENT "${logic_files}")

set(code_options --clang ${ANYBLAS_CLANG} --kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels --cache ${ANYBLAS_MODULE_CACHE})
if(ANYBLAS_PTXAS)
    list(APPEND code_options --ptxas ${ANYBLAS_PTXAS})
endif()
if(NOT clang_has_hopper_features)
    list(APPEND code_options --no-hopper)
endif()

# Appends the files that it will make to `list_name`.
function(add_catalogs list_name directory)
    cmake_parse_arguments(PARSE_ARGV 2 catalog "WITH_CODE" "" "ISAS")
    list(TRANSFORM catalog_ISAS REPLACE "(.+)" "${directory}/\\1.catalog" OUTPUT_VARIABLE files)
    list(GET catalog_ISAS 0 first)
    if(catalog_WITH_CODE)
        # The compiler uses every core itself; sharing the terminal makes Ninja run one at a time.
        set(code ${code_options} DEPENDS ${gpu_headers} USES_TERMINAL)
    endif()
    add_custom_command(
        OUTPUT ${files}
        COMMAND anyblas-catalog-compiler --logic ${PROJECT_SOURCE_DIR}/tuning_logic --output ${directory} ${catalog_ISAS} ${code}
        DEPENDS anyblas-catalog-compiler ${logic_files} ${CMAKE_CURRENT_BINARY_DIR}/logic_files.txt
        COMMENT "Building catalogs: ${first}"
        VERBATIM)
    set(${list_name} ${${list_name}} ${files} PARENT_SCOPE)
endfunction()

set(fallback_directory ${CMAKE_CURRENT_BINARY_DIR}/fallback)
add_catalogs(fallback_catalogs ${fallback_directory} ISAS gfx-generic cpu-generic)
add_catalogs(fallback_catalogs ${fallback_directory} ISAS sm_generic WITH_CODE)
target_sources(anyblas PRIVATE ${fallback_catalogs})
set_source_files_properties(src/select/fallback.cpp PROPERTIES OBJECT_DEPENDS "${fallback_catalogs}"
                            COMPILE_DEFINITIONS ANYBLAS_FALLBACK_DIR="${fallback_directory}")

set(resource_directory ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/anyblas)
add_catalogs(catalogs ${resource_directory}/catalog ISAS cpu-generic cpu-avx2 cpu-avx512)
foreach(target IN LISTS gpu_targets)
    add_catalogs(catalogs ${resource_directory}/catalog ISAS ${target} WITH_CODE)
endforeach()
install(FILES ${catalogs} DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyblas/catalog)

# The simulator compiles kernels itself, so each target's logic is all it needs.
if(ANYBLAS_BUILD_CLIENTS OR ANYBLAS_BUILD_TESTS)
    add_catalogs(simulated_catalogs ${resource_directory}/simulated ISAS ${known_amd_targets})
    install(FILES ${simulated_catalogs} DESTINATION ${CMAKE_INSTALL_LIBDIR}/anyblas/simulated)
endif()
add_custom_target(anyblas-catalogs DEPENDS ${catalogs} ${simulated_catalogs})
add_dependencies(anyblas anyblas-catalogs)
