# Installs the library, its headers, and the files by which pkg-config and CMake find it. An installed
# prefix may be moved.
include(CMakePackageConfigHelpers)

# <rocblas/rocblas.h> lies under include/anyblas, so that it hides a real rocBLAS only from programs that ask for it.
set(include_destination ${CMAKE_INSTALL_INCLUDEDIR}/anyblas)
foreach(directory ${ANYBLAS_PUBLIC_INCLUDES})
    install(DIRECTORY ${directory}/anyblas/ ${directory}/rocblas DESTINATION ${include_destination}
        FILES_MATCHING PATTERN *.h PATTERN *.f90)
endforeach()

# What the package offers, for a project that has this one as a subdirectory.
add_library(anyblas::anyblas ALIAS anyblas)
set(anyblas_FORTRAN_MODULES ${generated}/include/rocblas/rocblas_module.f90 ${generated}/include/anyblas/anyblas_module.f90
    CACHE INTERNAL "The source of the Fortran modules")

install(TARGETS anyblas EXPORT anyblas INCLUDES DESTINATION ${include_destination} ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${ANYBLAS_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/clients/samples DESTINATION ${ANYBLAS_DOCDIR})

set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/anyblas)
install(EXPORT anyblas NAMESPACE anyblas:: FILE anyblasTargets.cmake DESTINATION ${package_destination})
file(RELATIVE_PATH package_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/anyblas ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/anyblasConfig.cmake.in anyblasConfig.cmake @ONLY)
write_basic_package_version_file(anyblasConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/anyblasConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/anyblasConfigVersion.cmake
    DESTINATION ${package_destination})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/anyblas.pc.in anyblas.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/anyblas.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
