// The catalog compiler: turns the logic that matches an ISA into that ISA's catalog.
#include <fmt/core.h>
#include <getopt.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>

#include "runtime/device.hpp"
#include "select/catalog.hpp"
#include "toolchain.hpp"

namespace anyblas {
namespace {

namespace fs = std::filesystem;

constexpr const char* usage =
    "usage: anyblas-catalog-compiler --logic DIR --output DIR [--report] [--only TEXT] ISA...\n"
    "           [--clang PATH --kernels DIR --cache DIR [--ptxas PATH] [--no-hopper]]\n"
    "Without --clang the catalogs hold logic and no code. --only keeps the solutions whose name contains TEXT.";

struct Options {
    fs::path logic_directory, output_directory;
    Toolchain toolchain;
    std::string only;
    bool reports = false;
    std::vector<std::string> isas;
};

Options parse_options(int argc, char** argv) {
    const option known[] = {{"logic", 1, nullptr, 'l'},  {"output", 1, nullptr, 'o'},
                            {"clang", 1, nullptr, 'c'},  {"kernels", 1, nullptr, 'k'},
                            {"cache", 1, nullptr, 'C'},  {"ptxas", 1, nullptr, 'p'},
                            {"only", 1, nullptr, 'O'},   {"no-hopper", 0, nullptr, 'h'},
                            {"report", 0, nullptr, 'r'}, {}};
    Options options;
    for (int found = 0; (found = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
        switch (found) {
            case 'l': options.logic_directory = optarg; break;
            case 'o': options.output_directory = optarg; break;
            case 'c': options.toolchain.clang = optarg; break;
            case 'k': options.toolchain.kernel_directory = optarg; break;
            case 'C': options.toolchain.cache_directory = optarg; break;
            case 'p': options.toolchain.ptxas = optarg; break;
            case 'O': options.only = optarg; break;
            case 'h': options.toolchain.has_hopper_features = false; break;
            case 'r': options.reports = true; break;
            default: throw Error(Failure::bad_value, usage);
        }
    }
    options.isas.assign(argv + optind, argv + argc);
    if (options.logic_directory.empty() || options.output_directory.empty()) throw Error(Failure::bad_value, usage);
    return options;
}

// All of it, so that a mistake shows whichever ISA is being built.
std::vector<LogicFile> read_all_logic(const fs::path& directory) {
    std::vector<fs::path> paths;
    for (const fs::path& path : fs::recursive_directory_iterator(directory)) {
        const bool hidden = path.filename().string().starts_with('.');
        if (!hidden && (path.extension() == ".yaml" || path.extension() == ".yml")) paths.push_back(path);
    }
    std::sort(paths.begin(), paths.end());
    std::vector<LogicFile> files;
    files.reserve(paths.size());
    for (const fs::path& path : paths)
        files.push_back(read_logic(path, "tuning_logic" / path.lexically_relative(directory)));
    return files;
}

// Neighbouring solutions of one template share a module.
std::vector<std::span<Solution>> group_into_modules(std::span<Solution> solutions) {
    std::vector<std::span<Solution>> groups;
    while (!solutions.empty()) {
        const Solution& first = solutions.front();
        size_t size = 1;
        while (size < std::min<size_t>(solutions.size(), first.kernel->kernels_per_module) &&
               solutions[size].kernel == first.kernel && solutions[size].file == first.file) {
            ++size;
        }
        groups.push_back(solutions.first(size));
        solutions = solutions.subspan(size);
    }
    return groups;
}

Module compile_module(const Toolchain& toolchain, std::span<Solution> group, int number) {
    std::vector<const KernelSpec*> kernels;
    std::string places;
    for (const Solution& solution : group) {
        kernels.push_back(&solution.spec);
        places += fmt::format("{}:{}: {}\n", solution.file, solution.line, solution.spec.symbol);
    }
    CompiledModule compiled;
    try {
        compiled = toolchain.compile(kernels);
    } catch (const Error& error) {
        throw Error(Failure::bad_file,
                    fmt::format("{}One of these does not compile for {}. {}", places, toolchain.isa, error.what()));
    }
    for (size_t i = 0; i < group.size(); ++i) {
        group[i].module = number;
        group[i].resources = compiled.resources[i];
    }
    Module module;
    for (const std::string& image : compiled.images) module.push_back(compress(image));
    return module;
}

void compile_code(Catalog& catalog, const Toolchain& toolchain) {
    const std::vector<std::span<Solution>> groups = group_into_modules(catalog.logic.solutions);
    catalog.modules.resize(groups.size());
    std::atomic<size_t> next = 0;
    const auto work = [&] {
        try {
            for (size_t i = next++; i < groups.size(); i = next++)
                catalog.modules[i] = compile_module(toolchain, groups[i], i);
        } catch (...) {
            next = groups.size();
            throw;
        }
    };
    std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
    for (auto& worker : workers) worker = std::async(std::launch::async, work);
    for (auto& worker : workers) worker.get();
}

// An unchanged file keeps its time, so that what embeds it is not rebuilt.
void write_if_changed(const fs::path& path, const std::string& bytes) {
    if (fs::exists(path) && read_file(path) == bytes) return;
    fs::create_directories(path.parent_path());
    write_whole_file(path, bytes);
}

void build_catalog(const Options& options, const std::vector<LogicFile>& files, const std::string& isa) {
    Catalog catalog{isa, std::string(kernel_abi()), merge_logic(files, isa)};
    std::erase_if(catalog.logic.solutions, [&](const Solution& solution) {
        return (solution.kernel->needs_hopper && !options.toolchain.has_hopper_features) ||
               solution.spec.symbol.find(options.only) == std::string::npos;
    });
    if (catalog.logic.solutions.empty())
        throw Error(Failure::bad_value, fmt::format("no logic has solutions for '{}'", isa));
    for (const Solution& solution : catalog.logic.solutions) {
        if (solution.spec.header.empty() == is_host_isa(isa)) continue;
        throw Error(Failure::bad_file, fmt::format("{}:{}: {} cannot run on {}", solution.file, solution.line,
                                                   solution.kernel->name, isa));
    }
    if (!options.toolchain.clang.empty()) {
        Toolchain toolchain = options.toolchain;
        toolchain.isa = isa;
        compile_code(catalog, toolchain);
    }
    write_if_changed(options.output_directory / (isa + ".catalog"), serialize(catalog));
    if (!options.reports) return;
    for (const Solution& solution : catalog.logic.solutions) {
        fmt::print("{} {} registers={} shared={} stack={}\n", isa, solution.spec.symbol, solution.resources.registers,
                   solution.resources.shared_bytes, solution.resources.stack_bytes);
    }
}

}  // namespace
}  // namespace anyblas

int main(int argc, char** argv) {
    try {
        const anyblas::Options options = anyblas::parse_options(argc, argv);
        const std::vector<anyblas::LogicFile> files = anyblas::read_all_logic(options.logic_directory);
        for (const std::string& isa : options.isas) anyblas::build_catalog(options, files, isa);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
