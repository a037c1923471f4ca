// Libraries that are opened at run time, and stay open.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace anyblas {

class SharedLibrary {
public:
    // The copy that the process already has, however it was opened: the first whose file name starts with `prefix`.
    static SharedLibrary find_loaded(std::string_view prefix);
    // The first of these names or paths that opens.
    static SharedLibrary open(std::initializer_list<std::string> names);

    explicit operator bool() const { return handle_ != nullptr; }
    std::string directory() const;

    // Leaves `function` null if the library lacks it.
    template <class Function>
    void find(Function*& function, const char* name) const {
        function = reinterpret_cast<Function*>(symbol(name));
    }
    // Throws Failure::bad_device if the library lacks it.
    template <class Function>
    void require(Function*& function, const char* name) const {
        find(function, name);
        if (function == nullptr) report_missing(name);
    }

private:
    void* symbol(const char* name) const;
    [[noreturn]] void report_missing(const char* name) const;

    void* handle_ = nullptr;
};

// The directory "anyblas" beside this library's real file: catalogs and the simulator are there.
std::string resource_directory();

}  // namespace anyblas
