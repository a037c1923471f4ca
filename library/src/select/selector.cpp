#include "select/selector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "runtime/fork_guard.hpp"
#include "runtime/shared_library.hpp"
#include "select/fallback.hpp"

namespace anyblas {
namespace {

std::string setting(const char* variable) {
    const char* value = secure_getenv(variable);
    return value != nullptr ? value : "";
}

Machine describe_machine(const Hardware& hardware, const DeviceInfo& device) {
    constexpr std::string_view rate_prefix = "rates.";
    Machine machine;
    for (const auto& [name, value] : hardware) {
        if (const auto member = find_machine_member(name)) machine.*member = value;
        if (name.starts_with(rate_prefix)) machine.rates.emplace_back(name.substr(rate_prefix.size()), value);
    }
    if (device.compute_units > 0) machine.compute_units = device.compute_units;
    if (device.wave_size > 0) machine.wave_size = device.wave_size;
    if (device.clock_mhz > 0) machine.clock_mhz = device.clock_mhz;
    if (device.memory_gbs > 0) machine.memory_gbs = device.memory_gbs;
    return machine;
}

std::string describe_entry(const MeasuredSizes::Match& measured, const Logic& logic) {
    const SizeEntry& entry = *measured.entry;
    const auto origin = logic.origins.find(entry.file);
    return fmt::format("it won at {} size ({}) with {:.0f} GFLOP/s, says {} ({})", measured.exact ? "this" : "a nearby",
                       to_string(entry.problem), entry.gflops, entry.file,
                       origin != logic.origins.end() ? origin->second : "measured");
}

}  // namespace

Selector& Selector::of(Device& device) {
    const ForkGuard guard;
    static std::mutex mutex;
    static auto& selectors = *new std::map<const Device*, Selector*>;
    const std::scoped_lock lock(mutex);
    Selector*& selector = selectors[&device];
    if (selector == nullptr) selector = new Selector(device);
    return *selector;
}

Selector::Selector(Device& device) : device_(device) {
    open_catalog();
    read_users_tuning();
}

void Selector::open_catalog() {
    const std::string& isa = device_.info().isa;
    std::string directory = setting("ANYBLAS_CATALOG_DIR");
    if (directory.empty()) directory = resource_directory() + "/catalog";
    std::string path = fmt::format("{}/{}.catalog", directory, isa);
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) {
        // The simulator needs a target's logic but not its code, and comes with that for every target.
        const std::string logic_only = fmt::format("{}/simulated/{}.catalog", resource_directory(), isa);
        if (device_.loads_code() || !std::filesystem::exists(logic_only, ignored)) {
            fall_back(fmt::format("there is no {} (`install.sh -a {}` builds it, anyblas-tune tunes it)", path, isa));
            return;
        }
        path = logic_only;
    }
    try {
        Catalog catalog = parse_catalog(read_file(path, largest_catalog));
        if (catalog.isa != isa) throw Error(Failure::bad_file, "it is for another ISA");
        own_.origin = path;
        own_.catalog = std::move(catalog);
        if (own_.catalog.kernel_abi != kernel_abi()) {
            if (!is_host_isa(isa)) throw Error(Failure::bad_file, "its code was built for another release");
            // The host's catalog has no code to be out of date, but it may lack what this release has gained.
            Logic logic = parse_catalog(fallback_catalog_bytes(isa)).logic;
            add_logic(logic, own_.catalog.logic);
            own_.catalog.logic = std::move(logic);
        }
        activate(own_);
    } catch (const Error& error) {
        fall_back(fmt::format("cannot use {}: {}", path, error.what()));
    }
}

void Selector::read_users_tuning() {
    const std::string path = setting("ANYBLAS_TUNING");
    if (path.empty()) return;
    try {
        LogicFile file = read_logic(path, path, Outdated::keep);
        if (!file.specificity(device_.info().isa))
            return warn(fmt::format("ignoring {}: its targets do not include {}", path, device_.info().isa));
        if (!file.outdated.empty()) warn(fmt::format("{}; the nearest solutions stand in", file.outdated));
        users_tuning_ = std::move(file.logic);
        active_.load()->own_index = index_of(*active_);
    } catch (const Error& error) {
        return warn(fmt::format("ignoring ANYBLAS_TUNING: {}", error.what()));
    }
    const std::string side = side_catalog_path(path);
    try {
        if (std::error_code ignored; std::filesystem::exists(side, ignored)) add_side_catalog(read_file(side));
    } catch (const Error& error) {
        warn(fmt::format("cannot use {}: {}; the nearest solutions stand in", side, error.what()));
    }
}

void Selector::add_side_catalog(std::string_view bytes) {
    Catalog side = parse_catalog(bytes);
    Source& source = *active_;
    std::vector<Solution>& solutions = source.catalog.logic.solutions;
    std::vector<Module>& modules = source.catalog.modules;
    if (side.isa != device_.info().isa) throw Error(Failure::bad_file, "it is for another ISA");
    if (!side.modules.empty() && side.kernel_abi != kernel_abi()) {
        throw Error(Failure::bad_file, "its code was built for another release");
    }
    if (solutions.size() + side.logic.solutions.size() > solutions.capacity()) {
        throw Error(Failure::bad_file, fmt::format("there may be {} new solutions at most", most_side_solutions));
    }
    for (Solution& solution : side.logic.solutions) {
        const auto is_same = [&](const Solution& known) { return known.spec.symbol == solution.spec.symbol; };
        if (std::ranges::any_of(solutions, is_same) || solution.spec.header.empty() != is_host_isa(side.isa)) continue;
        if (solution.module >= 0) solution.module += static_cast<int>(modules.size());
        solutions.push_back(std::move(solution));
    }
    std::ranges::move(side.modules, std::back_inserter(modules));
    source.usable_count = solutions.size();
    source.whole_index = index_of(source);
}

void Selector::fall_back(const std::string& cause) {
    const DeviceInfo& info = device_.info();
    fallback_.catalog = parse_catalog(fallback_catalog_bytes(info.isa));
    // What a readable catalog knows of the device holds without its code.
    const Logic& known = own_.catalog.logic;
    add_logic(fallback_.catalog.logic, {.hardware = known.hardware, .sizes = known.sizes, .origins = known.origins});
    fallback_.origin = "built-in generic kernels";
    fallback_.is_fallback = true;
    const std::string warning = fmt::format("{} ({}) uses generic kernels: {}", info.id, info.isa, cause);
    activate(fallback_);
    warn(warning);
}

void Selector::activate(Source& source) {
    source.machine = describe_machine(source.catalog.logic.hardware, device_.info());
    source.usable_count = source.own_count = source.catalog.logic.solutions.size();
    // Plans point to their solutions, so adding more must not move them.
    source.catalog.logic.solutions.reserve(source.own_count + most_side_solutions);
    source.own_index = index_of(source);
    active_ = &source;
}

std::unique_ptr<Selector::Index> Selector::index_of(const Source& source) const {
    return std::make_unique<Index>(source.solutions(), source.machine, users_tuning_, source.catalog.logic);
}

Decision Selector::decide(const Problem& problem, bool explains) const {
    const Source& source = *active_;
    const Index& index = source.index();
    Decision decision{problem};
    if (explains) decision.candidates = index.ranking.candidates(problem);
    for (const auto& [sizes, logic] :
         {std::pair(&index.users_sizes, &users_tuning_), {&index.own_sizes, &source.catalog.logic}}) {
        if (const auto measured = sizes->find(problem)) {
            decision.chosen = measured->winner;
            if (explains) decision.reason = describe_entry(*measured, *logic);
            return decision;
        }
    }
    std::optional<Candidate> fastest = source.own_index->ranking.fastest(problem);
    if (!fastest) fastest = index.ranking.fastest(problem);
    if (!fastest) {
        throw Error(Failure::code_refused, fmt::format("no {} kernel for types {} in {}", problem.operation->name,
                                                       to_string(problem.types), source.origin));
    }
    decision.chosen = *fastest;
    if (explains) {
        decision.reason = fmt::format("no measured size applies, and the cost model ranks it first; it is from {}",
                                      fastest->plan.solution->file);
    }
    return decision;
}

Kernel Selector::load(const Solution& solution) {
    const std::scoped_lock lock(mutex_);
    Source& source = *active_;
    const std::span<const Solution> known = source.solutions();
    // Another thread may have fallen back since this solution was chosen.
    if (std::less<>()(&solution, known.data()) || !std::less<>()(&solution, known.data() + known.size()))
        return nullptr;
    try {
        Kernel& kernel = source.kernels[&solution];
        if (kernel == nullptr) kernel = load_from(source, solution);
        return kernel;
    } catch (const Error& error) {
        const bool unusable = error.failure() == Failure::code_refused || error.failure() == Failure::bad_file;
        if (unusable && !source.is_own(solution)) {
            source.usable_count = source.own_count;
            warn(fmt::format("giving up the side catalog: {}; the nearest solutions stand in", error.what()));
            return nullptr;
        }
        if (!unusable || source.is_fallback || !device_.loads_code()) throw;
        fall_back(fmt::format("cannot use {}: {}", source.origin, error.what()));
        return nullptr;
    }
}

Kernel Selector::load_from(Source& source, const Solution& solution) {
    if (!device_.loads_code() || solution.module < 0) return device_.build(solution.spec);
    const Module& module = source.catalog.modules[solution.module];
    for (const std::string& compressed : module) {
        std::string& image = source.images[&compressed];
        if (image.empty()) image = decompress(compressed, largest_module);
        try {
            return device_.load(solution.spec, {image, solution.resources.shared_bytes});
        } catch (const Error& error) {
            if (error.failure() != Failure::code_refused || &compressed == &module.back()) throw;
        }
    }
    throw Error(Failure::bad_file, "some of its code is missing");
}

}  // namespace anyblas
