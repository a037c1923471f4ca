// Chooses and loads kernels for one device.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "runtime/device.hpp"
#include "select/catalog.hpp"
#include "select/decision.hpp"

namespace anyblas {

// Shared by every handle on the device, and never destroyed.
class Selector {
public:
    static Selector& of(Device& device);

    // The user's tuning, else a measured entry, else the cost model. Throws Failure::code_refused if nothing fits.
    Decision decide(const Problem& problem) const;
    std::vector<Candidate> candidates(const Problem& problem) const;

    // Null if the solution's code is damaged or refused. The fallback has then taken over: decide again.
    Kernel load(const Solution& solution);

    // Adds the solutions of a side catalog, which holds the tiles that a tuner has invented. They run only where a
    // measured size names them. No other thread may be using the device. Throws Failure::bad_file.
    void add_side_catalog(std::string_view bytes);

    std::span<const Solution> solutions() const { return active_.load()->solutions(); }
    const Machine& machine() const { return active_.load()->machine; }
    // The catalog's path, or a few words on the fallback.
    std::string origin() const { return active_.load()->origin; }

private:
    struct Source {
        Catalog catalog;
        std::string origin;
        Machine machine;
        bool is_fallback = false;
        std::map<const std::string*, std::string> images;  // decompressed on first use
        std::map<const Solution*, Kernel> kernels;
        // The solutions of side catalogs follow its own, and are given up if the code of one is refused.
        size_t own_count = 0;
        std::atomic<size_t> usable_count = 0;

        std::span<const Solution> solutions() const { return {catalog.logic.solutions.data(), usable_count}; }
        bool is_own(const Solution& solution) const { return &solution < catalog.logic.solutions.data() + own_count; }
    };

    explicit Selector(Device& device);
    void open_catalog();
    void read_users_tuning();
    void fall_back(const std::string& cause);
    void activate(Source& source);
    Kernel load_from(Source& source, const Solution& solution);

    Device& device_;
    std::mutex mutex_;
    Source own_, fallback_;
    std::atomic<Source*> active_ = nullptr;
    Logic users_tuning_;
};

}  // namespace anyblas
