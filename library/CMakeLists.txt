add_library(anyblas_headers INTERFACE)
target_include_directories(anyblas_headers INTERFACE src kernels)
target_link_libraries(anyblas_headers INTERFACE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})

# Logic, catalogs and the cost model need no device: the build's tools and the clients link them too.
file(GLOB logic_sources CONFIGURE_DEPENDS src/select/operations/*.cpp src/text/*.cpp)
foreach(name runtime/compiling runtime/disk_cache runtime/error runtime/files runtime/kernel_spec runtime/packing
             select/bounded_yaml select/catalog select/kernel_abi select/logic select/logic_reader select/measured_sizes
             select/plans select/ranking select/solution)
    list(APPEND logic_sources ${CMAKE_CURRENT_SOURCE_DIR}/src/${name}.cpp)
endforeach()
add_library(anyblas_logic STATIC ${logic_sources})
target_include_directories(anyblas_logic SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})
target_link_libraries(anyblas_logic PUBLIC anyblas_headers PRIVATE PkgConfig::yaml_cpp PkgConfig::zstd)
anyblas_compile_quickly(anyblas_logic)

# A catalog's code is used only by a library whose kernels take the same arguments.
file(GLOB argument_headers CONFIGURE_DEPENDS kernels/args/*.hpp)
set(kernel_abi "")
foreach(header IN LISTS argument_headers)
    file(SHA1 ${header} hash)
    string(SHA1 kernel_abi "${kernel_abi}${hash}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${argument_headers})
set_property(SOURCE src/select/kernel_abi.cpp PROPERTY COMPILE_DEFINITIONS ANYBLAS_KERNEL_ABI="${kernel_abi}")

add_executable(anyblas-catalog-compiler tools/catalog/amd_metadata.cpp tools/catalog/main.cpp tools/catalog/toolchain.cpp)
target_include_directories(anyblas-catalog-compiler SYSTEM PRIVATE ${MSGPACK_INCLUDE_DIR})
target_link_libraries(anyblas-catalog-compiler PRIVATE anyblas_logic)
anyblas_compile_quickly(anyblas-catalog-compiler UNOPTIMISED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp kernels/host/*.cpp)
list(REMOVE_ITEM library_sources ${logic_sources})
add_library(anyblas SHARED ${library_sources})
target_link_libraries(anyblas PRIVATE anyblas_logic)
anyblas_compile_quickly(anyblas)

include(Catalogs)
include(EmbedKernels)
anyblas_embed_kernels(anyblas)
include(Interface)
include(DropIns)
include(Install)
