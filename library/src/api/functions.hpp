// Every BLAS function of the library, as data: the tables are generated from library/interface/*.yaml.
// Clients get them, with a way to call each function, by linking `anyblas_calls`.
#pragma once

#include <span>
#include <string_view>

#include "api/call.hpp"

namespace anyblas {

// A member of Call, or (the last four) of one of its Arrays.
enum class Field : u8 {
    trans_a,
    trans_b,
    uplo,
    side,
    diag,
    m,
    n,
    k,
    kl,
    ku,
    batch,
    compute_type,
    algo,
    solution_index,
    geam_operation,
    flags,
    data,
    ld,
    stride,
    type
};

enum class Access : u8 { in, out, inout };

// What a pointer argument points to.
enum class Place : u8 {
    array,    // device memory, addressed as the form says
    scalar,   // one value for the whole batch, where the pointer mode says: alpha, beta, rot's c and s
    scalars,  // a few values for each entry, addressed as the form says, where the pointer mode says: rotg's, param
    results,  // one value for each entry, side by side, where the pointer mode says
    host,     // integers in host memory
};

// One C parameter after the handle.
struct Argument {
    const char* name;  // as in the header: "transA", "lda", "stride_A", "batch_count"
    Field field;
    Array Call::* array = nullptr;  // for data, ld, stride and type
    Access access = Access::in;
    Place place = Place::array;
};

struct Function {
    const char* name;       // "rocblas_csscal_strided_batched_64"
    const char* statement;  // its key in library/interface: "scal", "dotu", "gemm_ex"
    const char* routine;    // the function of anyblas::api that serves it: "scal", "dot", "gemm"
    const char* bench;      // rocblas-bench's -f: "scal_strided_batched"; empty for what computes nothing
    const char* types;      // letters, such as "cs", as the statement lists them; empty if types are arguments
    Form form;
    bool is_64;
    bool is_ex;
    bool checks_in_query;  // whether a workspace query rejects bad enums and sizes
    std::span<const Argument> arguments;
    void (*set_types)(Call&);

    // Sets form, is_64, is_ex and every type that no argument of this function gives. In an _ex function these
    // follow from other members (alpha's is compute_type, say), so set those first.
    void complete(Call& call) const {
        call.form = form;
        call.is_64 = is_64;
        call.is_ex = is_ex;
        set_types(call);
    }

    bool has(Field field, Array Call::* array = nullptr) const {
        for (const Argument& argument : arguments) {
            if (argument.field == field && argument.array == array) return true;
        }
        return false;
    }
};

// Those of the statements that are switched on, in the statements' order.
std::span<const Function> all_functions();

inline const Function* find_function(std::string_view name) {
    for (const Function& function : all_functions()) {
        if (function.name == name) return &function;
    }
    return nullptr;
}

// Calls the public function with the members of `call` that it takes. In anyblas_calls only.
using Thunk = rocblas_status (*)(rocblas_handle, const Call&);
Thunk thunk_of(const Function& function);

}  // namespace anyblas
