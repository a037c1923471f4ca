# What the library needs. `install.sh -d` installs it.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(yaml_cpp REQUIRED IMPORTED_TARGET yaml-cpp)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_path(MSGPACK_INCLUDE_DIR msgpack.hpp REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp)
