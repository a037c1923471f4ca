add_executable(anyblas-info explain.cpp main.cpp)
target_link_libraries(anyblas-info PRIVATE anyblas_clients anyblas_logic)
anyblas_compile_quickly(anyblas-info UNOPTIMISED)
install(TARGETS anyblas-info)
