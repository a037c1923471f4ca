# Puts the generic kernels' source into the library, for hipRTC. Included, this file defines
# anyblas_embed_kernels(target); run as a script, it writes the C++ file that runtime/embedded_headers.hpp declares.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(anyblas_embed_kernels target)
        set(root ${PROJECT_SOURCE_DIR}/library/kernels)
        set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
        file(GLOB headers CONFIGURE_DEPENDS ${root}/args/*.hpp ${root}/primitives/*.hpp ${root}/generic/*.hpp)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DHEADERS=${headers}" -DOUTPUT=${output}
                    -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${headers} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            COMMENT "Embedding the kernels' source"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endfunction()
    return()
endif()

foreach(header IN LISTS HEADERS)
    file(RELATIVE_PATH name ${ROOT} ${header})
    file(READ ${header} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
string(SHA256 digest "${entries}")
file(WRITE ${OUTPUT} "#include \"runtime/embedded_headers.hpp\"
static constexpr anyblas::EmbeddedHeader headers[] = {
${entries}};
std::span<const anyblas::EmbeddedHeader> anyblas::embedded_headers() { return headers; }
std::string_view anyblas::embedded_headers_digest() { return \"${digest}\"; }
")
