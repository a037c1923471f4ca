#include "select/catalog.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>

#define MSGPACK_NO_BOOST
#include <msgpack.hpp>

#include "runtime/error.hpp"

namespace anyblas {
namespace {

// The stored records are maps keyed by name, and refer to kernels, types and layouts by name, so that either side
// may gain members without a new format.
using StoredParameters = std::map<std::string, int>;

struct StoredSolution {
    std::string kernel, types, layout, file;
    StoredParameters parameters;
    int module = -1, registers = 0, shared_bytes = 0, stack_bytes = 0;
    MSGPACK_DEFINE_MAP(kernel, types, layout, file, parameters, module, registers, shared_bytes, stack_bytes)
};

struct StoredSize {
    std::string kernel, types, layout, file;
    StoredParameters parameters;
    u32 traits = 0;
    i64 m = 1, n = 1, k = 1, batch = 1;
    int split = 1;
    double gflops = 0;
    MSGPACK_DEFINE_MAP(kernel, types, layout, file, parameters, traits, m, n, k, batch, split, gflops)
};

struct StoredIndex {
    std::string isa, kernel_abi;
    Hardware hardware;
    std::map<std::string, std::string> origins;
    std::vector<StoredSolution> solutions;
    std::vector<StoredSize> sizes;
    MSGPACK_DEFINE_MAP(isa, kernel_abi, hardware, origins, solutions, sizes)
};

using Bytes = std::vector<char>;  // msgpack's binary type

struct StoredVersion {
    int anyblas_catalog = 0;
    MSGPACK_DEFINE_MAP(anyblas_catalog)
};

struct StoredCatalog {
    int anyblas_catalog = catalog_format;
    Bytes index;  // a compressed StoredIndex
    std::vector<std::vector<Bytes>> modules;
    MSGPACK_DEFINE_MAP(anyblas_catalog, index, modules)
};

constexpr size_t largest_part = size_t{256} << 20;

template <class Stored>
std::string pack(const Stored& stored) {
    msgpack::sbuffer buffer;
    msgpack::pack(buffer, stored);
    return {buffer.data(), buffer.size()};
}

msgpack::object_handle unpack(std::string_view bytes) {
    // No count can exceed the number of bytes, so a damaged one cannot ask for much memory.
    constexpr size_t depth = 8;
    const size_t most = bytes.size();
    const auto in_place = [](msgpack::type::object_type, size_t, void*) { return true; };
    return msgpack::unpack(bytes.data(), bytes.size(), in_place, nullptr,
                           msgpack::unpack_limit(most, most, most, most, 0, depth));
}

StoredParameters store(const std::vector<Parameter>& parameters) {
    StoredParameters stored;
    for (const auto& [name, value] : parameters) stored[name] = value;
    return stored;
}

// Nothing if this build lacks the kernel, the layout or a value for a parameter.
template <class Stored>
std::optional<Solution> restore(const Stored& stored) {
    const KernelOfOperation of = find_kernel_template(stored.kernel);
    if (of.kernel == nullptr) return std::nullopt;
    const std::optional<Types> types = parse_types(stored.types);
    const std::optional<int> layout = find_layout(*of.operation, stored.layout);
    if (!types || !layout) return std::nullopt;
    std::vector<Parameter> parameters;
    for (const ParameterRule& rule : parameter_rules(*of.kernel)) {
        const auto found = stored.parameters.find(std::string(rule.name));
        const int value = found != stored.parameters.end() ? found->second : rule.preset;
        if (value < rule.low || value > rule.high) return std::nullopt;
        parameters.push_back({std::string(rule.name), value});
    }
    return make_solution(of, *types, *layout, std::move(parameters), stored.file);
}

Catalog restore_catalog(const StoredCatalog& stored) {
    const std::string index_bytes = decompress({stored.index.data(), stored.index.size()});
    auto index = unpack(index_bytes)->as<StoredIndex>();
    Catalog catalog{index.isa, index.kernel_abi, {.hardware = index.hardware, .origins = index.origins}};
    for (const auto& images : stored.modules) {
        Module& module = catalog.modules.emplace_back();
        for (const Bytes& image : images) module.emplace_back(image.begin(), image.end());
    }
    for (const StoredSolution& item : index.solutions) {
        if (item.module >= std::ssize(catalog.modules)) throw Error(Failure::bad_file, "some of its code is missing");
        if (std::optional<Solution> solution = restore(item)) {
            solution->module = item.module;
            solution->resources = {item.registers, item.shared_bytes, item.stack_bytes};
            catalog.logic.solutions.push_back(std::move(*solution));
        }
    }
    for (const StoredSize& item : index.sizes) {
        if (const std::optional<Solution> winner = restore(item)) {
            const Problem problem{winner->operation,
                                  winner->spec.types,
                                  std::max(winner->spec.layout, 0),
                                  item.traits,
                                  item.m,
                                  item.n,
                                  item.k,
                                  item.batch};
            catalog.logic.sizes.push_back(
                {problem, item.kernel, winner->spec.parameters, item.split, item.gflops, item.file});
        }
    }
    return catalog;
}

}  // namespace

std::string serialize(const Catalog& catalog) {
    StoredIndex index{catalog.isa, catalog.kernel_abi, catalog.logic.hardware, catalog.logic.origins};
    for (const Solution& solution : catalog.logic.solutions) {
        const KernelSpec& spec = solution.spec;
        index.solutions.push_back({std::string(solution.kernel->name), to_string(spec.types),
                                   std::string(layout_name(*solution.operation, spec.layout)), solution.file,
                                   store(spec.parameters), solution.module, solution.resources.registers,
                                   solution.resources.shared_bytes, solution.resources.stack_bytes});
    }
    for (const SizeEntry& size : catalog.logic.sizes) {
        const Problem& problem = size.problem;
        index.sizes.push_back({size.kernel, to_string(problem.types),
                               std::string(layout_name(*problem.operation, problem.layout)), size.file,
                               store(size.parameters), problem.traits, problem.m, problem.n, problem.k, problem.batch,
                               size.split, size.gflops});
    }
    const std::string frame = compress(pack(index));
    StoredCatalog stored{.index = {frame.begin(), frame.end()}};
    for (const Module& module : catalog.modules) {
        auto& images = stored.modules.emplace_back();
        for (const std::string& image : module) images.emplace_back(image.begin(), image.end());
    }
    return pack(stored);
}

Catalog parse_catalog(std::string_view bytes) {
    try {
        const msgpack::object_handle root = unpack(bytes);
        const int format = root->as<StoredVersion>().anyblas_catalog;
        if (format < 1) throw Error(Failure::bad_file, "it is not a catalog");
        if (format > catalog_format) {
            throw Error(Failure::bad_file, fmt::format("its format {} is newer than this anyBLAS", format));
        }
        return restore_catalog(root->as<StoredCatalog>());
    } catch (const msgpack::unpack_error&) {
        throw Error(Failure::bad_file, "it is cut short or damaged");
    } catch (const msgpack::type_error&) {
        throw Error(Failure::bad_file, "it is damaged, or not a catalog");
    }
}

std::string compress(std::string_view bytes) {
    const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    constexpr int level = 9;
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string frame(ZSTD_compressBound(bytes.size()), '\0');
    const size_t size = ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0) throw Error(Failure::internal, ZSTD_getErrorName(size));
    frame.resize(size);
    return frame;
}

std::string decompress(std::string_view frame) {
    const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
    std::string bytes(size <= largest_part ? size : 0, '\0');
    if (size > largest_part || ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size) {
        throw Error(Failure::bad_file, "it is damaged: a checksum does not match");
    }
    return bytes;
}

std::string read_file(const std::string& path) {
    const std::ifstream stream(path, std::ios::binary);
    if (!stream) throw Error(Failure::bad_file, std::strerror(errno));
    std::ostringstream bytes;
    bytes << stream.rdbuf();
    return std::move(bytes).str();
}

}  // namespace anyblas
