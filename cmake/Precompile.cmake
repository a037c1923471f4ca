# Parsing the standard library is most of the work of compiling a small file, so it is done once.
# Programs are compiled like the library so that they can share the result.
set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
if(CMAKE_CXX_COMPILER_LAUNCHER AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")  # lets ccache hit
endif()

set(unoptimised_options -O0 -U_FORTIFY_SOURCE)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
foreach(target anyblas_precompiled anyblas_precompiled_unoptimised)
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${target} PRIVATE fmt::fmt Threads::Threads)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <chrono> <cmath> <complex> <deque> <filesystem>
        <fstream> <functional> <map> <memory> <mutex> <optional> <set> <span> <sstream> <string> <thread> <vector>
        <fmt/core.h>)
endforeach()
target_compile_options(anyblas_precompiled_unoptimised PRIVATE ${unoptimised_options})

# UNOPTIMISED is for programs that run for a moment, where optimising would take longer than it saves.
function(anyblas_compile_quickly target)
    target_link_libraries(${target} PRIVATE fmt::fmt Threads::Threads)
    if(ARGV1 STREQUAL "UNOPTIMISED")
        target_compile_options(${target} PRIVATE ${unoptimised_options})
        target_precompile_headers(${target} REUSE_FROM anyblas_precompiled_unoptimised)
    else()
        target_precompile_headers(${target} REUSE_FROM anyblas_precompiled)
    endif()
endfunction()
