#include "tune/workshop.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <thread>

namespace anyblas::clients {
namespace {

namespace fs = std::filesystem;

// The clients are installed with the kernels' source, beside the library.
fs::path kernel_directory() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(anyblas_private_device), &library);
    return fs::weakly_canonical(library.dli_fname).parent_path() / "anyblas/kernels";
}

// The compiler that built the catalogs, if this machine has it.
std::optional<Toolchain> find_toolchain(const Session& session) {
    const auto runs = [](const char* program) { return access(program, X_OK) == 0; };
    if (!session.is_gpu() || !runs(ANYBLAS_CLANG) || !fs::is_directory(kernel_directory())) return std::nullopt;
    return Toolchain{.isa = session.info().isa,
                     .clang = ANYBLAS_CLANG,
                     .ptxas = runs(ANYBLAS_PTXAS) ? ANYBLAS_PTXAS : "",
                     .has_hopper_features = false,
                     .kernel_directory = kernel_directory()};
}

fs::path make_private_directory() {
    std::string name = fs::temp_directory_path() / "anyblas-tune-XXXXXX";
    if (!mkdtemp(name.data())) throw std::runtime_error(fmt::format("cannot make {}; set TMPDIR", name));
    return name;
}

}  // namespace

Workshop::Workshop(Session& session) : session_(session), toolchain_(find_toolchain(session)) {}

Workshop::~Workshop() {
    std::error_code ignored;
    if (toolchain_ && !toolchain_->cache_directory.empty()) fs::remove_all(toolchain_->cache_directory, ignored);
}

// Most refusals are a template's static_assert, or too much shared memory.
std::optional<Workshop::Built> Workshop::compile(Solution solution) const {
    if (!toolchain_) return Built{std::move(solution)};
    try {
        const KernelSpec* const kernels[] = {&solution.spec};
        const CompiledModule compiled = toolchain_->compile(kernels);
        solution.resources = compiled.resources.at(0);
        if (solution.resources.stack_bytes > 0) return std::nullopt;  // it spills registers
        Built built{std::move(solution)};
        for (const std::string& image : compiled.images) built.code.push_back(compress(image));
        return built;
    } catch (const Error&) {
        return std::nullopt;
    }
}

// The library would give up all new solutions for one that the runtime refuses, so each is tried here first.
bool Workshop::loads(const Built& built) {
    try {
        const Solution& solution = built.solution;
        if (built.code.empty()) return session_.device().build(solution.spec) != nullptr;
        const std::string& image = images_.emplace_back(decompress(built.code.back(), largest_module));
        return session_.device().load(solution.spec, {image, solution.resources.shared_bytes}) != nullptr;
    } catch (const std::runtime_error&) {
        return false;
    }
}

std::set<std::string> Workshop::build(const std::vector<Solution>& wanted, const std::function<void()>& poll) {
    std::string origin;
    std::span<const Solution> known;
    anyblas_private_catalog(session_.handle(), &origin, &known);
    std::set<std::string> usable, fresh;
    std::vector<Solution> missing;
    for (const Solution& solution : wanted) {
        const std::string& symbol = solution.spec.symbol;
        if (std::ranges::any_of(known, [&](const Solution& other) { return other.spec.symbol == symbol; })) {
            if (built_.contains(symbol)) usable.insert(symbol);
        } else if (!failed_.contains(symbol) && built_.size() + missing.size() < most_side_solutions / 2) {
            missing.push_back(solution);
        }
    }
    if (toolchain_ && toolchain_->cache_directory.empty()) toolchain_->cache_directory = make_private_directory();

    const size_t workers = std::max(1U, std::thread::hardware_concurrency());
    for (size_t first = 0; first < missing.size(); first += workers) {
        std::vector<std::future<std::optional<Built>>> compiled;
        for (size_t i = first; i < std::min(first + workers, missing.size()); ++i) {
            compiled.push_back(std::async(std::launch::async, &Workshop::compile, this, missing[i]));
        }
        for (size_t i = 0; i < compiled.size(); ++i) {
            const std::string& symbol = missing[first + i].spec.symbol;
            std::optional<Built> built = compiled[i].get();
            poll();  // Ctrl-C ends the compilers too, which says nothing of their kernels
            if (built && loads(*built)) {
                built_[symbol] = *std::move(built);
                fresh.insert(symbol);
            } else {
                failed_.insert(symbol);
            }
        }
    }
    const std::string bytes = serialize(catalog_of(fresh));
    require(anyblas_private_add_side_catalog(session_.handle(), &bytes), "adding new solutions");
    usable.merge(fresh);
    return usable;
}

void Workshop::adopt(const std::string& tuning_path, bool with_progress) {
    const std::string path = side_catalog_path(tuning_path);
    if (!fs::exists(path)) return;
    try {
        const std::string bytes = read_file(path);
        const Catalog side = parse_catalog(bytes);
        require(anyblas_private_add_side_catalog(session_.handle(), &bytes), "adding its solutions");
        for (const Solution& solution : side.logic.solutions) {
            built_[solution.spec.symbol] = {solution, solution.module < 0 ? Module() : side.modules[solution.module]};
        }
        for (const SizeEntry& size : side.logic.sizes) {
            if (with_progress) searched_[to_string(size.problem)] = size;
        }
    } catch (const std::runtime_error& error) {
        fmt::print(stderr, "anyblas-tune: not using {}: {}\n", path, error.what());
    }
}

Catalog Workshop::catalog_of(const std::set<std::string>& symbols) const {
    Catalog catalog{session_.info().isa, std::string(kernel_abi())};
    for (const auto& [symbol, built] : built_) {
        if (!symbols.contains(symbol)) continue;
        catalog.logic.solutions.push_back(built.solution);
        catalog.logic.solutions.back().module = built.code.empty() ? -1 : static_cast<int>(catalog.modules.size());
        if (!built.code.empty()) catalog.modules.push_back(built.code);
    }
    return catalog;
}

std::string Workshop::side_catalog(const Results& results) const {
    std::set<std::string> winners;
    for (const auto& [name, result] : results.all()) winners.insert(result.solution.spec.symbol);
    Catalog catalog = catalog_of(winners);
    for (const auto& [name, size] : searched_) catalog.logic.sizes.push_back(size);
    return catalog.logic.solutions.empty() && searched_.empty() ? "" : serialize(catalog);
}

void Workshop::set_searched(const Result& result, bool is_searched) {
    const std::string name = to_string(result.problem);
    searched_.erase(name);
    if (is_searched) searched_[name] = {result.problem, std::string(result.solution.kernel->name)};
}

}  // namespace anyblas::clients
