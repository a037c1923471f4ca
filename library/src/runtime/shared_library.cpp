#include "runtime/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <filesystem>

#include "runtime/error.hpp"

namespace anyblas {
namespace {

std::string path_of(void* handle) {
    const link_map* map = nullptr;
    return dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

std::string find_resource_directory() {
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&path_of), &self);
    std::error_code ignored;
    const std::filesystem::path directory = std::filesystem::weakly_canonical(self.dli_fname, ignored).parent_path();
    const bool is_drop_in = directory.parent_path().filename() == "anyblas" &&
                            (directory.filename() == "rocblas" || directory.filename() == "netlib");
    return is_drop_in ? directory.parent_path() : directory / "anyblas";
}

// Resolved as the library loads: the loader's path may be relative, and the program may change directory later.
[[maybe_unused]] const bool resolved_early = !resource_directory().empty();

}  // namespace

SharedLibrary SharedLibrary::find_loaded(std::string_view prefix) {
    struct Search {
        std::string_view prefix;
        const char* path = nullptr;
    } search{prefix};
    dl_iterate_phdr(
        [](dl_phdr_info* object, size_t, void* data) {
            auto& wanted = *static_cast<Search*>(data);
            const std::string_view path = object->dlpi_name;
            if (!path.substr(path.rfind('/') + 1).starts_with(wanted.prefix)) return 0;
            wanted.path = object->dlpi_name;
            return 1;
        },
        &search);
    SharedLibrary library;
    if (search.path != nullptr) library.handle_ = dlopen(search.path, RTLD_NOW | RTLD_NOLOAD);
    return library;
}

SharedLibrary SharedLibrary::open(std::initializer_list<std::string> names) {
    SharedLibrary library;
    for (const std::string& name : names) {
        library.handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (library) break;
    }
    return library;
}

std::string SharedLibrary::directory() const { return std::filesystem::path(path_of(handle_)).parent_path(); }

void* SharedLibrary::symbol(const char* name) const { return handle_ != nullptr ? dlsym(handle_, name) : nullptr; }

void SharedLibrary::report_missing(const char* name) const {
    throw Error(Failure::bad_device,
                fmt::format("{} has no function {}", handle_ ? path_of(handle_) : "runtime", name));
}

std::string resource_directory() {
    static const std::string& directory = *new std::string(find_resource_directory());
    return directory;
}

}  // namespace anyblas
