# `cpack` makes a .deb for /usr and a .tar.gz for any place. Each holds what the build installs, its catalogs included.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The anyBLAS authors")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_PACKAGE_FILE_NAME anyblas-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake)
set(CPACK_ANYBLAS_LIBDIR ${CMAKE_INSTALL_LIBDIR})
set(CPACK_ANYBLAS_DOCDIR ${ANYBLAS_DOCDIR})

get_directory_property(gpu_targets DIRECTORY library DEFINITION gpu_targets)
list(JOIN gpu_targets " " gpu_targets)
if(NOT gpu_targets)
    set(gpu_targets none)
endif()
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It has drop-ins for librocblas and libblas, which are used only on request.
GPUs without a catalog get generic kernels. Catalogs in this package:
${gpu_targets}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz) # it sees that the drop-ins repeat the library
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/debian/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/triggers)
include(CPack)
