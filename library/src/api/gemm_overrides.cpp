#include "api/gemm_overrides.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <map>

#include "runtime/fork_guard.hpp"
#include "text/gemm_csv.hpp"

namespace anyblas {
namespace {

// Of the scalars, only whether C is read makes it another problem.
auto key_of(const Call& call, bool reads_c) {
    const auto stride = [&](const Array& array) {
        return call.form == Form::strided && call.batch > 1 ? array.stride : 0;
    };
    return std::to_array<i64>({call.m, call.n, call.k, call.batch, call.trans_a, call.trans_b, call.a.ld, call.b.ld,
                               call.c.ld, stride(call.a), stride(call.b), stride(call.c), call.a.type, call.c.type,
                               call.compute_type, reads_c ? 1 : 0});
}

}  // namespace

struct GemmOverrides {
    struct Row {
        int index = 0;
        size_t line = 0;
        mutable std::atomic<bool> has_failed = false;
    };

    std::string path;
    std::map<decltype(key_of({}, false)), Row> rows;
};

namespace {

const GemmOverrides* read_overrides() {
    const char* path = secure_getenv("ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH");
    if (!path || *path == '\0') return nullptr;
    try {
        auto overrides = std::make_unique<GemmOverrides>();
        overrides->path = path;
        // "-" would be the program's own input.
        for (const GemmRow& read : read_gemm_csv(overrides->path == "-" ? "./-" : path)) {
            GemmOverrides::Row& row = overrides->rows[key_of(read.call, read.beta != 0)];
            row.index = read.call.solution_index;
            row.line = read.line;
        }
        return overrides.release();
    } catch (const Error& error) {
        warn(fmt::format("ignoring ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH: {}", error.what()));
        return nullptr;
    }
}

}  // namespace

const GemmOverrides* gemm_overrides_in_environment() {
    const ForkGuard guard;
    static const GemmOverrides* const overrides = read_overrides();
    return overrides;
}

bool run_overridden(const GemmOverrides& overrides, Context& context, const Call& call, const Gemm& product) {
    const bool reads_c = !product.beta.is_known(0);
    auto found = overrides.rows.find(key_of(call, reads_c));
    // A beta on the device may be either.
    if (found == overrides.rows.end() && product.beta.address) found = overrides.rows.find(key_of(call, false));
    if (found == overrides.rows.end() || found->second.index == 0) return false;
    const GemmOverrides::Row& row = found->second;
    try {
        if (row.index < 0) throw Error(Failure::bad_value, fmt::format("solution index {} is unknown", row.index));
        gemm(context, product, element_type(call.compute_type), row.index);
        return true;
    } catch (const Error& error) {
        // It is tried again on the next call, whose operands may be aligned as the solution needs.
        if (error.failure() != Failure::bad_value) throw;
        if (!row.has_failed.exchange(true))
            warn(fmt::format("ignoring {}:{}: {}", overrides.path, row.line, error.what()));
        return false;
    }
}

}  // namespace anyblas
