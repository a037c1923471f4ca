# Static, so that the programs also run on machines without BLIS, and a peer opened at run time keeps its own symbols.
find_library(BLIS_STATIC_LIBRARY libblis.a REQUIRED)
if(NOT CLI11_INCLUDE_DIR)
    message(FATAL_ERROR "The clients need CLI11; install.sh -d installs it")
endif()

file(GLOB common_sources CONFIGURE_DEPENDS common/*.cpp)
add_library(anyblas_clients STATIC ${common_sources})
target_include_directories(anyblas_clients PUBLIC .)
target_include_directories(anyblas_clients SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})
target_link_libraries(anyblas_clients PUBLIC anyblas_calls PRIVATE ${BLIS_STATIC_LIBRARY})
target_compile_definitions(anyblas_clients PUBLIC ANYBLAS_VERSION="${PROJECT_VERSION}")
# Optimising code that only reads flags would double the time that the clients take to build.
set(unoptimised -O0 -U_FORTIFY_SOURCE)
set_source_files_properties(common/command_line.cpp common/bench_flags.cpp common/workload.cpp
    PROPERTIES COMPILE_OPTIONS "${unoptimised}")

file(RELATIVE_PATH library_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(CMAKE_INSTALL_RPATH $ORIGIN/${library_from_programs})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_executable(anyblas-bench bench/csv.cpp bench/main.cpp bench/race.cpp)
target_link_libraries(anyblas-bench PRIVATE anyblas_clients)
target_compile_options(anyblas-bench PRIVATE ${unoptimised})
install(TARGETS anyblas-bench)
install(DIRECTORY workloads DESTINATION ${CMAKE_INSTALL_DATADIR}/anyblas)

foreach(client info tune)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${client}/CMakeLists.txt)
        add_subdirectory(${client})
    endif()
endforeach()
if(ANYBLAS_BUILD_TESTS)
    add_subdirectory(simulator)
    add_subdirectory(gtest)
endif()
