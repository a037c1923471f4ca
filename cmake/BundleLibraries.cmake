# Run by cpack. Whoever unpacks the tarball may be unable to install anything, so it brings every library that it needs
# but the C and C++ runtimes, in the directory that our files' RUNPATH names.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
    return()
endif()
set(prefix ${CPACK_TEMPORARY_DIRECTORY})
set(libdir ${prefix}/${CPACK_ANYBLAS_LIBDIR})
file(GLOB libraries ${libdir}/libanyblas.so.*.*.* ${libdir}/anyblas/*.so)
file(GLOB files ${prefix}/bin/*)
foreach(file IN LISTS files)
    file(READ ${file} start LIMIT 4 HEX)
    if(start STREQUAL "7f454c46") # ELF, not a script
        list(APPEND programs ${file})
    endif()
endforeach()
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${libraries} EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR needed
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(anyblas|c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

file(MAKE_DIRECTORY ${libdir}/anyblas/runtime)
foreach(library IN LISTS needed)
    get_filename_component(name ${library} NAME)
    file(REAL_PATH ${library} library)
    file(COPY_FILE ${library} ${libdir}/anyblas/runtime/${name})

    # Their licences ask that their notices go along.
    get_filename_component(real_name ${library} NAME)
    execute_process(COMMAND dpkg-query --search */${real_name} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" owner "${owner}")
    if(EXISTS /usr/share/doc/${owner}/copyright)
        file(COPY_FILE /usr/share/doc/${owner}/copyright ${prefix}/${CPACK_ANYBLAS_DOCDIR}/LICENSE.${owner})
    else()
        message(WARNING "Add the licence of ${name} to the tarball before you pass it on")
    endif()
endforeach()
