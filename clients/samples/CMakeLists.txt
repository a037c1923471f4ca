# A project of its own, built against an installed anyBLAS: cmake -S . -B build -DCMAKE_PREFIX_PATH=<prefix>
cmake_minimum_required(VERSION 3.22)
project(anyblas_samples LANGUAGES C)

find_package(anyblas REQUIRED)
add_executable(sgemm sgemm.c)
target_link_libraries(sgemm PRIVATE anyblas::anyblas)
