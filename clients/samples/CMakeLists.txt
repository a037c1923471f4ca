# A project of its own. It builds against an installed anyBLAS:
#     cmake -S . -B build -DCMAKE_PREFIX_PATH=<prefix>
# or fetches one and builds that too:
#     cmake -S . -B build -DANYBLAS_GIT_URL=<url> -DANYBLAS_GIT_TAG=<commit>
cmake_minimum_required(VERSION 3.22)
project(anyblas_samples LANGUAGES C CXX)

if(ANYBLAS_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(anyblas GIT_REPOSITORY ${ANYBLAS_GIT_URL} GIT_TAG ${ANYBLAS_GIT_TAG})
    FetchContent_MakeAvailable(anyblas)
else()
    find_package(anyblas REQUIRED)
endif()

add_executable(sgemm sgemm.c)
target_link_libraries(sgemm PRIVATE anyblas::anyblas)

add_executable(int8_batched_gemm int8_batched_gemm.cpp)
target_compile_features(int8_batched_gemm PRIVATE cxx_std_17)
target_link_libraries(int8_batched_gemm PRIVATE anyblas::anyblas)

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
    enable_language(Fortran)
    # Compiled modules suit one compiler only, so anyBLAS supplies their source.
    add_executable(solve solve.f90 ${anyblas_FORTRAN_MODULES})
    target_link_libraries(solve PRIVATE anyblas::anyblas)
endif()
