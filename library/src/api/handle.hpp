// What a rocblas_handle points to.
#pragma once

#include <anyblas/anyblas.h>

#include <rocblas/internal/rocblas-types.h>

#include <optional>

#include "blas/context.hpp"

namespace anyblas {
struct GemmOverrides;
struct Logs;
}  // namespace anyblas

// The name is part of rocBLAS's C++ ABI.
struct _rocblas_handle {  // NOLINT(bugprone-reserved-identifier)
    // Reads the ROCBLAS_* environment variables.
    explicit _rocblas_handle(anyblas::Device& device);

    bool has_host_scalars() const { return pointer_mode == rocblas_pointer_mode_host; }
    // Offers a size to the running workspace query.
    rocblas_status raise_queried_size(anyblas::i64 bytes);

    anyblas::Context context;
    std::shared_ptr<const anyblas::Logs> logs;  // null unless ROCBLAS_LAYER asks for one
    const anyblas::GemmOverrides* gemm_overrides = nullptr;
    // Plain ints, because the setters accept any value.
    int pointer_mode = rocblas_pointer_mode_host;
    int atomics_mode = rocblas_atomics_allowed;
    int performance_metric = rocblas_default_performance_metric;
    int math_mode = rocblas_default_math;
    int fp32_mode = anyblas_fp32_native;
    int check_numerics = rocblas_check_numerics_mode_no_check;
    anyblas::i64 alpha_stride = 0, beta_stride = 0;
    anyblas::Event start_event = nullptr, stop_event = nullptr;
    double* fitness = nullptr;
    std::optional<anyblas::i64> queried_size;  // set while a workspace query runs
};

namespace anyblas {

using Handle = _rocblas_handle;

// Managed workspace that the next handle of this thread allocates at once.
inline thread_local i64 next_initial_workspace = 0;

// Keeps the context dry for a scope. Inside another dry run it does nothing.
class DryRun {
public:
    explicit DryRun(Context& context) : context_(context.is_dry() ? nullptr : &context) {
        if (context_) context_->start_dry_run();
    }
    DryRun(const DryRun&) = delete;
    DryRun& operator=(const DryRun&) = delete;
    ~DryRun() { stop(); }

    // Returns the scratch that the run would have needed.
    i64 stop() { return context_ ? std::exchange(context_, nullptr)->stop_dry_run() : 0; }

private:
    Context* context_;
};

// Gives a variable another value for a scope.
template <class T>
class Override {
public:
    Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    ~Override() { variable_ = saved_; }

private:
    T& variable_;
    T saved_;
};

}  // namespace anyblas
