// Compiles only if each function of the Fortran modules passes its arguments as the C header says.
// check-fortran.sh supplies gfortran's own C prototypes of the modules, and the list of names.
#define ROCBLAS_BETA_FEATURES_API
#include <anyblas/anyblas.h>

#include <type_traits>
#include <utility>

#include "fortran_prototypes.h"

template <class T>
constexpr int kind_of() {
    if constexpr (std::is_void_v<T>) {
        return 0;
    } else {
        return std::is_pointer_v<T> ? -1 : static_cast<int>(sizeof(T));
    }
}

template <class Result, class... Parameters>
std::integer_sequence<int, kind_of<Result>(), kind_of<Parameters>()...> kinds_of(Result (*)(Parameters...));

#define SAME(name) static_assert(std::is_same_v<decltype(kinds_of(name)), decltype(kinds_of(fortran_##name))>);
#include "names.h"
