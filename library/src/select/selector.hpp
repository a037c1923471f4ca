// Chooses and loads kernels for one device.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/device.hpp"
#include "select/catalog.hpp"
#include "select/measured_sizes.hpp"

namespace anyblas {

// Shared by every handle on the device, and never destroyed.
class Selector {
public:
    static Selector& of(Device& device);

    // The user's tuning, else a measured entry, else the cost model. Throws Failure::code_refused if nothing fits.
    // The other candidates and the reason cost far more than the choice, and are given only if it `explains`.
    Decision decide(const Problem& problem, bool explains) const;

    // Null if the solution's code is damaged or refused. The fallback has then taken over: decide again.
    Kernel load(const Solution& solution);

    // Adds the solutions of a side catalog, which holds the tiles that a tuner has invented. They run only where a
    // measured size names them. No other thread may be using the device. Throws Failure::bad_file.
    void add_side_catalog(std::string_view bytes);

    std::span<const Solution> solutions() const { return active_.load()->solutions(); }
    const Ranking& ranking() const { return active_.load()->index().ranking; }
    const Machine& machine() const { return active_.load()->machine; }
    // The catalog's path, or a few words on the fallback.
    std::string origin() const { return active_.load()->origin; }

private:
    // Some solutions, and the sizes that may name them.
    struct Index {
        Index(std::span<const Solution> solutions, const Machine& machine, const Logic& users, const Logic& own)
            : ranking(solutions, machine), users_sizes(users.sizes, ranking), own_sizes(own.sizes, ranking) {}

        Ranking ranking;
        MeasuredSizes users_sizes, own_sizes;
    };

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
        std::unique_ptr<Index> own_index, whole_index;

        const Index& index() const { return usable_count > own_count ? *whole_index : *own_index; }
        std::span<const Solution> solutions() const { return {catalog.logic.solutions.data(), usable_count}; }
        bool is_own(const Solution& solution) const { return &solution < catalog.logic.solutions.data() + own_count; }
    };

    explicit Selector(Device& device);
    void open_catalog();
    void read_users_tuning();
    void fall_back(const std::string& cause);
    void activate(Source& source);
    std::unique_ptr<Index> index_of(const Source& source) const;
    Kernel load_from(Source& source, const Solution& solution);

    Device& device_;
    std::mutex mutex_;
    Source own_, fallback_;
    std::atomic<Source*> active_ = nullptr;
    Logic users_tuning_;
};

}  // namespace anyblas
