// How the logs and the clients write a call's arguments: rocblas-bench's flags, letters and type names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/functions.hpp"

namespace anyblas {

using Slot = Array Call::*;

std::string_view slot_name(Slot slot);
// The arguments that are not pointers.
i64 get(const Call& call, const Argument& argument);
void set(Call& call, const Argument& argument, i64 value);

inline bool is_enum(const Argument& argument) { return argument.field <= Field::diag; }
inline bool is_type(const Argument& argument) {
    return argument.field == Field::type || argument.field == Field::compute_type;
}

// N T C, U L, L R, N U; '?' for any other value.
char enum_letter(i64 value);
// Such as "f32_r"; "invalid" for what is no rocblas_datatype.
std::string_view type_name(int datatype);
// A name, or one of the letters h b s d c z q i. Only the types that some routine takes.
std::optional<rocblas_datatype> parse_type(std::string_view name);
// A letter, a type's name or a number; '?' for an enum that the argument cannot have.
std::string argument_text(const Call& call, const Argument& argument);
// rocblas-bench's flag, without the dashes; empty if there is none.
std::string flag_name(const Function& function, const Argument& argument);
std::string dashed(std::string_view flag);

struct Flag {
    std::string name;   // without the dashes
    std::string value;  // empty for a switch
};
using Flags = std::vector<Flag>;
// With a space before each.
std::string to_string(const Flags& flags);

// What a call's integers leave unsaid.
struct Circumstances {
    std::optional<c64> alpha, beta;  // or a rotation's c and s; absent where they are not known
    bool in_place = false;           // of a function whose output may be one of its inputs
    std::string pointer_mode;        // empty for the bench's default
    std::string misaligned;          // letters of the arrays that do not start on 16 bytes
};

// The input that the output may be, and that output; both null for most functions.
struct Overlap {
    Slot input = nullptr, output = nullptr;
    bool is_usual = false;  // as rocblas-bench runs it
};
Overlap possible_overlap(const Function& function);

// The flags that make the bench run a call are these two lists. The first names the function.
Flags function_flags(const Function& function);
Flags argument_flags(const Function& function, const Call& call, const Circumstances& circumstances);

}  // namespace anyblas
