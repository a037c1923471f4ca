// These print netlib's messages. Netlib's then end the program; ours return, and the call does nothing.
#include "netlib/xerbla.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <string_view>

int RowMajorStrg = 0;
int CBLAS_CallFromC = 0;

void xerbla_(const char* name, const int* position, size_t name_length) {
    // Callers in C often leave out the length, and end the name with a NUL.
    constexpr size_t longest_name = 32;
    std::string_view text(name, strnlen(name, std::min(name_length, longest_name)));
    text = text.substr(0, text.find(' '));
    std::fprintf(stderr, " ** On entry to %.*s parameter number %2d had an illegal value\n",
                 static_cast<int>(text.size()), text.data(), *position);
}

void cblas_xerbla(int position, const char* name, const char* format, ...) {
    if (position != 0) std::fprintf(stderr, "Parameter %d to routine %s was incorrect\n", position, name);
    va_list arguments;
    va_start(arguments, format);
    std::vfprintf(stderr, format, arguments);
    va_end(arguments);
}

extern "C" ROCBLAS_EXPORT void xerbla_array_(const char* letters, const int* count, const int* position) {
    xerbla_(letters, position, std::max(*count, 0));
}
