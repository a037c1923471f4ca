#include "select/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>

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

using Bytes = msgpack::type::raw_ref;  // msgpack's binary type, not copied

Bytes bytes_of(std::string_view text) { return {text.data(), static_cast<u32>(text.size())}; }

struct StoredVersion {
    int anyblas_catalog = 0;
    MSGPACK_DEFINE_MAP(anyblas_catalog)
};

struct StoredCatalog {
    int anyblas_catalog = catalog_format;
    Bytes index;  // a compressed StoredIndex
    std::vector<std::vector<Bytes>> modules;
    Bytes seal;  // last, so that it ends the file
    MSGPACK_DEFINE_MAP(anyblas_catalog, index, modules, seal)
};

constexpr size_t largest_index = 16 * mebibyte;

[[noreturn]] void refuse(const std::string& cause) { throw Error(Failure::bad_file, cause); }

// msgpack allocates for whatever count a collection claims, so the counts are added up first.
class Meter : public msgpack::null_visitor {
public:
    // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): msgpack binds its visitors at compile time
    bool start_array(u32 count) { return open(count, 1); }
    bool start_map(u32 count) { return open(count, 2); }
    bool end_array() { return close(); }
    bool end_map() { return close(); }
    // NOLINTEND(bugprone-derived-method-shadowing-base-method)

private:
    static constexpr size_t most_values = 1'500'000, deepest = 8;

    bool open(size_t count, size_t values_each) {
        values_ += count * values_each;
        ++depth_;
        if (count > most_logic_entries || values_ > most_values || depth_ > deepest)
            refuse("it is damaged, or past a limit on entries or nesting");
        return true;
    }
    bool close() {
        --depth_;
        return true;
    }

    size_t values_ = 0, depth_ = 0;
};

template <class Stored>
std::string pack(const Stored& stored) {
    msgpack::sbuffer buffer;
    msgpack::pack(buffer, stored);
    return {buffer.data(), buffer.size()};
}

msgpack::object_handle unpack(std::string_view bytes) {
    if (Meter meter; !msgpack::parse(bytes.data(), bytes.size(), meter)) refuse("it is cut short or damaged");
    const auto in_place = [](msgpack::type::object_type, size_t, void*) { return true; };
    return msgpack::unpack(bytes.data(), bytes.size(), in_place);
}

StoredParameters store(const std::vector<Parameter>& parameters) {
    StoredParameters stored;
    for (const auto& [name, value] : parameters) stored[name] = value;
    return stored;
}

// Nothing if this build lacks the kernel, the types, the layout or a value for a parameter.
std::optional<Solution> restore(const StoredSolution& stored) {
    const KernelOfOperation of = find_kernel_template(stored.kernel);
    if (of.kernel == nullptr) return std::nullopt;
    const std::optional<Types> types = find_types(*of.kernel, stored.types);
    const std::optional<int> layout = find_layout(*of.operation, stored.layout);
    if (!types || !layout) return std::nullopt;
    std::vector<Parameter> parameters;
    for (const ParameterRule& rule : parameter_rules(*of.kernel)) {
        const auto found = stored.parameters.find(std::string(rule.name));
        const int value = found != stored.parameters.end() ? found->second : rule.preset;
        if (value < rule.low || value > rule.high) return std::nullopt;
        parameters.push_back({std::string(rule.name), value});
    }
    Solution solution = make_solution(of, *types, *layout, std::move(parameters), stored.file);
    solution.module = stored.module;
    solution.resources = {stored.registers, stored.shared_bytes, stored.stack_bytes};
    return solution;
}

// The winner need not exist any more: it keeps the parameters that its template still has.
std::optional<SizeEntry> restore(const StoredSize& stored) {
    const KernelOfOperation of = find_kernel_template(stored.kernel);
    if (of.kernel == nullptr) return std::nullopt;
    const std::optional<Types> types = parse_types(stored.types);
    const std::optional<int> layout = find_layout(*of.operation, stored.layout);
    if (!types || !layout) return std::nullopt;
    const Problem problem{of.operation, *types,   std::max(*layout, 0), stored.traits, stored.m,
                          stored.n,     stored.k, stored.batch};
    SizeEntry entry{problem, stored.kernel, {}, stored.split, stored.gflops, stored.file};
    for (const ParameterRule& rule : parameter_rules(*of.kernel)) {
        const auto found = stored.parameters.find(std::string(rule.name));
        if (found != stored.parameters.end()) entry.parameters.push_back({found->first, found->second});
    }
    return entry;
}

// A file that matches its checksum may still come from a faulty tool.
bool is_sound(const StoredIndex& index, i64 modules) {
    const auto is_sound_solution = [&](const StoredSolution& item) {
        return item.module >= -1 && item.module < modules && (item.registers | item.shared_bytes) >= 0;
    };
    const auto is_sound_size = [](const StoredSize& item) {
        return std::min({item.m, item.n, item.k, item.batch, i64{item.split}}) >= 1;
    };
    return std::ranges::all_of(index.hardware, [](const auto& figure) { return is_amount(figure.second); }) &&
           std::ranges::all_of(index.solutions, is_sound_solution) && std::ranges::all_of(index.sizes, is_sound_size);
}

Catalog restore_catalog(const StoredCatalog& stored) {
    const std::string index_bytes = decompress({stored.index.ptr, stored.index.size}, largest_index);
    const auto index = unpack(index_bytes)->as<StoredIndex>();
    if (!is_sound(index, std::ssize(stored.modules))) refuse("its index holds an impossible value");
    Catalog catalog{index.isa, index.kernel_abi, {.hardware = index.hardware, .origins = index.origins}};
    for (const auto& images : stored.modules) {
        Module& module = catalog.modules.emplace_back();
        for (const Bytes& image : images) module.emplace_back(image.ptr, image.size);
    }
    for (const StoredSolution& item : index.solutions) {
        if (std::optional<Solution> solution = restore(item)) catalog.logic.solutions.push_back(std::move(*solution));
    }
    for (const StoredSize& item : index.sizes) {
        if (std::optional<SizeEntry> entry = restore(item)) catalog.logic.sizes.push_back(std::move(*entry));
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
    const std::string frame = compress(pack(index)), room(seal_bytes, '\0');
    StoredCatalog stored{.index = bytes_of(frame), .seal = bytes_of(room)};
    for (const Module& module : catalog.modules) {
        auto& images = stored.modules.emplace_back();
        for (const std::string& image : module) images.push_back(bytes_of(image));
    }
    std::string file = pack(stored);
    seal(file);
    return file;
}

Catalog parse_catalog(std::string_view bytes) {
    try {
        // The version comes first, as a later format may be sealed in another way.
        const msgpack::object_handle root = unpack(bytes);
        const int format = root->as<StoredVersion>().anyblas_catalog;
        if (format < 1) refuse("it is not a catalog");
        if (format > catalog_format) refuse(fmt::format("its format {} is newer than this anyBLAS", format));
        if (!is_sealed(bytes)) refuse("it is damaged: its checksum does not match");
        return restore_catalog(root->as<StoredCatalog>());
    } catch (const msgpack::unpack_error&) {
        refuse("it is cut short or damaged");
    } catch (const msgpack::type_error&) {
        refuse("it is damaged, or not a catalog");
    }
}

}  // namespace anyblas
