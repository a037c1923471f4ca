// One call to be timed or tested: a function and its arguments, without the memory.
#pragma once

#include <vector>

#include "common/values.hpp"

namespace anyblas::clients {

struct Routine;

enum class Data : u8 {
    uniform,          // between -0.5 and 0.5; any value of an integer type
    integers,         // small enough for every sum to be exact
    ones,             // and so a sum counts its terms
    trigonometric,    // sines
    ill_conditioned,  // as uniform, but nothing is done to make a triangle easy to solve with
};

struct Case {
    // `types` serves an _ex function: a letter for each type argument in order, the compute type's included.
    explicit Case(const Function& function, std::string_view types = {});

    const Routine& routine() const;
    Type type(Slot slot) const;
    Type data_type() const { return type(function->has(Field::data, &Call::a) ? &Call::a : &Call::x); }
    Type compute_type() const { return element_type(call.compute_type); }
    bool is_misaligned(Slot slot) const;
    bool may_be_in_place() const { return possible_overlap(*function).input != nullptr; }
    // As rocblas-bench runs it.
    bool is_usually_in_place() const { return possible_overlap(*function).is_usual; }
    rocblas_status invoke(rocblas_handle handle, const Call& arguments) const {
        return thunk_of(*function)(handle, arguments);
    }

    // Makes every leading dimension and stride the least that is legal, plus the padding. Increments are kept.
    void pack(i64 ld_padding = 0, i64 stride_padding = 0);
    // Flags that make anyblas-bench run this call.
    std::string bench_line() const;

    const Function* function;
    // Without pointers. In a pointer-array batch the strides say how far apart to put the entries.
    Call call;
    Value alpha = 1, beta = 0;  // or a rotation's c and s
    Data data = Data::uniform;
    u64 seed = 1;
    bool device_scalars = false;
    bool in_place = true;    // where the output may be one of the inputs
    std::string misaligned;  // letters of the arrays that start one element past an aligned address
};

// Whether the clients can run it; the rest compute nothing.
bool is_described(const Function& function);

}  // namespace anyblas::clients
