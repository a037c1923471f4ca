# Installs the library, its headers, and the files by which pkg-config and CMake find it. An installed
# prefix may be moved.
include(CMakePackageConfigHelpers)

# <rocblas/rocblas.h> lies under include/anyblas, so that it hides a real rocBLAS only from programs that ask for it.
set(include_destination ${CMAKE_INSTALL_INCLUDEDIR}/anyblas)
foreach(directory ${ANYBLAS_PUBLIC_INCLUDES})
    install(DIRECTORY ${directory}/anyblas/ ${directory}/rocblas DESTINATION ${include_destination}
        FILES_MATCHING PATTERN *.h PATTERN *.f90)
endforeach()

add_library(anyblas::anyblas ALIAS anyblas)
install(TARGETS anyblas EXPORT anyblas INCLUDES DESTINATION ${include_destination} ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/anyblas)
install(EXPORT anyblas NAMESPACE anyblas:: FILE anyblasConfig.cmake DESTINATION ${package_destination})
write_basic_package_version_file(anyblasConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/anyblasConfigVersion.cmake DESTINATION ${package_destination})

file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/anyblas.pc.in anyblas.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/anyblas.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(ANYBLAS_BUILD_TESTS)
    enable_testing()
    add_test(NAME install COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-install.sh ${PROJECT_BINARY_DIR})
endif()
