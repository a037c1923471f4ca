#include "common/peer.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <stdexcept>
#include <tuple>

#include "common/routines.hpp"
#include "runtime/shared_library.hpp"

namespace anyblas::clients {
namespace {

// The peers take rocBLAS's arguments in rocBLAS's order, all of them integers or pointers. On 64-bit Linux each is
// passed in one word and surplus words are ignored, so one call serves every function.
using Words = std::array<u64, 32>;

template <class Result>
Result call_with(void* function, const Words& words) {
    return std::apply([&](auto... word) { return reinterpret_cast<Result (*)(decltype(word)...)>(function)(word...); },
                      words);
}

u64 word(const void* pointer) { return reinterpret_cast<u64>(pointer); }

[[noreturn]] void fail(const std::string& symbol, int status) {
    throw std::runtime_error(fmt::format("{} returned status {}", symbol, status));
}

// `calls` has the arguments for each copy of the operands.
Caller caller_of(void* entry, const std::string& symbol, std::vector<Words> calls) {
    return [entry, symbol, calls = std::move(calls)](size_t copy) {
        if (const int status = call_with<int>(entry, calls[copy])) fail(symbol, status);
    };
}

struct Library {
    std::string name;
    void* handle = nullptr;  // never closed: the library's threads and exit handlers outlive us

    explicit Library(const std::vector<std::string>& names, int flags = 0) {
        std::string errors;
        for (const std::string& candidate : names) {
            name = candidate;
            handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL | flags);
            if (handle != nullptr && find("anyblas_private_device") == nullptr) return;
            errors += fmt::format("\n  {}", handle ? name + " is anyBLAS itself" : dlerror());
        }
        throw std::runtime_error("cannot open the peer; --peer-library names its file" + errors);
    }

    void* find(const std::string& symbol) const { return dlsym(handle, symbol.c_str()); }

    // Throws unless it returns the status 0.
    void call(const std::string& symbol, const Words& words) const {
        void* entry = find(symbol);
        if (!entry) throw std::runtime_error(fmt::format("{} has no {}", name, symbol));
        if (const int status = call_with<int>(entry, words)) fail(symbol, status);
    }
};

// "sgemm" of rocblas_sgemm_batched_64, and "gemm" of rocblas_gemm_ex.
std::string stem(const Function& function) {
    const std::string_view name = std::string_view(function.name).substr(std::size("rocblas"));
    return std::string(name.substr(0, name.find('_')));
}

// What only gemm_ex's out-of-place form and its choice of kernel need.
bool is_gemm_ex_extra(const Argument& argument) {
    return argument.array == &Call::d || (argument.field >= Field::algo && argument.field <= Field::flags);
}

class Cublas final : public Peer {
public:
    Cublas(Session& session, const std::vector<std::string>& names) : library_(names) {
        library_.call("cublasCreate_v2", {word(&handle_)});
        library_.call("cublasSetStream_v2", {word(handle_), word(session.stream())});
    }
    ~Cublas() override { call_with<int>(library_.find("cublasDestroy_v2"), {word(handle_)}); }

    std::string name() const override {
        int version = 0;
        library_.call("cublasGetVersion_v2", {word(handle_), word(&version)});
        return fmt::format("cuBLAS {}.{}.{}", version / 10000, version / 100 % 100, version % 100);
    }

    Caller caller(Operands& operands) override {
        const Function& function = *operands.source().function;
        const bool is_gemm_ex = function.has(Field::solution_index);
        std::string symbol = "cublas" + stem(function);
        symbol[6] = static_cast<char>(std::toupper(symbol[6]));
        symbol += function.form == Form::batched ? "Batched" : function.form == Form::strided ? "StridedBatched" : "";
        if (function.is_ex) symbol += "Ex";
        // Where there is a _v2, the plain name has an older signature.
        if (library_.find(symbol + "_v2")) symbol += "_v2";
        if (function.is_64) symbol += "_64";
        void* entry = library_.find(symbol);
        if (!entry || (is_gemm_ex && !operands.source().in_place)) return {};

        library_.call("cublasSetPointerMode_v2", {word(handle_), operands.source().device_scalars ? 1U : 0U});
        std::vector<Words> calls;
        for (const Call& call : operands.calls()) {
            Words& words = calls.emplace_back(Words{word(handle_)});
            size_t count = 1;
            for (const Argument& argument : function.arguments) {
                if (!is_gemm_ex || !is_gemm_ex_extra(argument)) words[count++] = translate(call, argument, is_gemm_ex);
            }
            if (is_gemm_ex) words[count] = static_cast<u64>(default_algorithm);
        }
        return caller_of(entry, symbol, std::move(calls));
    }

private:
    static constexpr i64 default_algorithm = -1;

    static u64 translate(const Call& call, const Argument& argument, bool is_gemm_ex) {
        // cudaDataType and cublasComputeType_t, in the order of Type.
        constexpr u64 data_types[] = {2, 14, 0, 1, 4, 5, 3, 10}, compute_types[] = {64, 68, 68, 70, 68, 70, 72, 72};
        if (argument.field == Field::data) return word((call.*argument.array).data);
        const i64 value = get(call, argument);
        const auto type = static_cast<int>(element_type(static_cast<int>(value)));
        switch (argument.field) {
            case Field::trans_a:
            case Field::trans_b: return value - rocblas_operation_none;
            case Field::uplo: return value == rocblas_fill_upper ? 1 : 0;
            case Field::side: return value - rocblas_side_left;
            case Field::diag: return value - rocblas_diagonal_non_unit;
            case Field::type: return data_types[type];
            case Field::compute_type: return is_gemm_ex ? compute_types[type] : data_types[type];
            default: return value;
        }
    }

    Library library_;
    void* handle_ = nullptr;
};

// It has our names, so its calls of its own functions must be bound to itself first.
class Rocblas final : public Peer {
public:
    Rocblas(Session& session, const std::vector<std::string>& names) : library_(names, RTLD_DEEPBIND) {
        library_.call("rocblas_create_handle", {word(&handle_)});
        library_.call("rocblas_set_stream", {word(handle_), word(session.stream())});
    }
    ~Rocblas() override { call_with<int>(library_.find("rocblas_destroy_handle"), {word(handle_)}); }

    std::string name() const override {
        std::array<char, 256> version{};
        library_.call("rocblas_get_version_string", {word(version.data()), version.size() - 1});
        return fmt::format("rocBLAS {}", version.data());
    }

    Caller caller(Operands& operands) override {
        const Function& function = *operands.source().function;
        void* entry = library_.find(function.name);
        if (!entry) return {};
        library_.call("rocblas_set_pointer_mode", {word(handle_), operands.source().device_scalars ? 1U : 0U});
        std::vector<Words> calls;
        for (Call call : operands.calls()) {
            call.algo = call.solution_index = 0;  // our indices mean nothing to it
            Words& words = calls.emplace_back(Words{word(handle_)});
            for (size_t count = 1; const Argument& argument : function.arguments) {
                words.at(count++) =
                    argument.field == Field::data ? word((call.*argument.array).data) : get(call, argument);
            }
        }
        return caller_of(entry, function.name, std::move(calls));
    }

private:
    Library library_;
    void* handle_ = nullptr;
};

// Takes everything by address, returns a reduction's result, and knows nothing of batches.
class FortranBlas final : public Peer {
public:
    explicit FortranBlas(const std::vector<std::string>& names) : library_(names) {}

    std::string name() const override { return library_.name; }

    Caller caller(Operands& operands) override {
        const Case& test = operands.source();
        const Function& function = *test.function;
        const bool is_trmm = test.routine().name == "trmm";
        void* entry = library_.find(stem(function) + "_");
        if (!entry || function.is_ex || function.is_64 || (is_trmm && !test.in_place)) return {};

        struct Pointer {
            size_t position;
            Slot slot;
            bool is_indirect;
            i64 stride_bytes;
        };
        std::vector<Pointer> pointers;
        Words words{};
        size_t count = 0;
        for (const Argument& argument : function.arguments) {
            if (argument.field == Field::batch || argument.field == Field::stride) continue;
            if (argument.array == &Call::result || (is_trmm && argument.array == &Call::c)) continue;
            if (argument.field == Field::data) {
                const Use& use = *operands.model().find(argument.array);
                pointers.push_back({count, use.slot, function.form == Form::batched && use.role != Role::scalar,
                                    operands.model().stride(use) * size_of(test.type(use.slot))});
            } else {
                const i64 value = get(test.call, argument);
                integers_[count] = argument.field <= Field::diag ? enum_letter(value) : static_cast<i32>(value);
                words[count] = word(&integers_[count]);
            }
            ++count;
        }
        const Type result = function.has(Field::data, &Call::result) ? test.type(&Call::result) : Type::none;
        return [=, &calls = operands.calls()](size_t copy) mutable {
            const Call& call = calls[copy];
            for (i64 index = 0; index < call.batch; ++index) {
                for (const Pointer& pointer : pointers) {
                    void* data = (call.*pointer.slot).data;
                    words[pointer.position] = pointer.is_indirect ? word(static_cast<void**>(data)[index])
                                                                  : word(data) + index * pointer.stride_bytes;
                }
                call_for_result(entry, words, result, call.result.data, index);
            }
        };
    }

private:
    static void call_for_result(void* entry, const Words& words, Type type, void* results, i64 index) {
        switch (type) {
            case Type::f32: static_cast<f32*>(results)[index] = call_with<f32>(entry, words); break;
            case Type::f64: static_cast<f64*>(results)[index] = call_with<f64>(entry, words); break;
            case Type::c32: static_cast<c32*>(results)[index] = call_with<c32>(entry, words); break;
            case Type::c64: static_cast<c64*>(results)[index] = call_with<c64>(entry, words); break;
            case Type::i32: static_cast<i32*>(results)[index] = call_with<i32>(entry, words); break;
            default: call_with<void>(entry, words);
        }
    }

    Library library_;
    std::array<i32, std::tuple_size_v<Words>> integers_{};
};

}  // namespace

std::unique_ptr<Peer> open_peer(Session& session, const std::string& path) {
    const auto names = [&](const std::vector<std::string>& usual) { return path.empty() ? usual : std::vector{path}; };
    if (session.is_cuda()) {
        return std::make_unique<Cublas>(
            session, names({"libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so"}));
    }
    if (session.is_gpu()) {
        // The release that goes with the HIP runtime in use lies beside it. A second runtime could not use our memory.
        const SharedLibrary runtime = SharedLibrary::find_loaded("libamdhip64");
        std::vector<std::string> usual;
        for (const std::string& directory : {runtime ? runtime.directory() + "/" : "", std::string()}) {
            for (const char* version : {".5", ".4", ".3", ".0", ""})
                usual.push_back(directory + "librocblas.so" + version);
        }
        return std::make_unique<Rocblas>(session, names(usual));
    }
    return std::make_unique<FortranBlas>(names({"libopenblas.so.0", "libblis.so.4"}));
}

}  // namespace anyblas::clients
