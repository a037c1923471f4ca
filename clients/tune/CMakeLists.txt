add_executable(anyblas-tune contest.cpp logic_writer.cpp main.cpp sweep.cpp)
target_link_libraries(anyblas-tune PRIVATE anyblas_clients anyblas_logic PkgConfig::yaml_cpp)
anyblas_compile_quickly(anyblas-tune UNOPTIMISED)
install(TARGETS anyblas-tune)
