// Level 1 on the host. Threads take whole entries of a batch, or equal stretches of each.
#include <numeric>
#include <vector>

#include "args/rotation.hpp"
#include "host/thread_pool.hpp"
#include "host/vector_loops.hpp"

#define ANYBLAS_PER_ISA "host/level1_simd.hpp"
#include "host/per_isa.hpp"

namespace anyblas::host {
namespace {

// As few as give every thread the same number.
i64 stretches_per_entry(i64 batch, int threads) {
    return threads == 1 || batch >= 8 * threads ? 1 : threads / std::gcd(batch, threads);
}

// Calls visit(item, entry, elements), where `item` counts the stretches of all entries.
template <class Visit>
void for_each_stretch(i64 batch, i64 size, i64 stretches, int threads, const Visit& visit) {
    run_shares(threads, [&](int share) {
        const Range items = share_of(batch * stretches, share, threads);
        for (i64 item = items.first; item < items.end; ++item) {
            const i64 entry = stretches == 1 ? item : item / stretches;
            visit(item, entry, share_of(size, item - entry * stretches, stretches, key_grain));
        }
    });
}

template <class Stored, class T>
Kernel map_kernel(Isa isa) {
    const auto run = ANYBLAS_FOR_ISA(isa, map_run<T, Real<Stored>>);
    return kernel_taking<MapArgs>([run](const MapArgs& args, int threads) {
        const i64 stretches = args.is_sequential() ? 1 : stretches_per_entry(args.batch, threads);
        for_each_stretch(args.batch, args.x.size, stretches, threads, [&](i64 /*item*/, i64 entry, Range elements) {
            const ElementMap<T> map(args.kind, args, entry);
            if (map.is_identity || elements.size() == 0) return;
            const i64 x_step = args.x.increment, y_step = args.y.increment, count = elements.size();
            Stored* x = args.x.data.entry<Stored>(entry) + elements.first * x_step;
            Stored* y = args.y.data.entry<Stored>(entry) + elements.first * y_step;
            if (x_step == 1 && y_step == 1) return run(map, parts_of(x), parts_of(y), count * reals_in<Stored>);
            map.template apply<Stored>([=, kind = map.kind](auto step) {
                for (i64 i = 0; i < count; ++i) {
                    Stored x_value = x[i * x_step], y_value = reads_y(kind) ? y[i * y_step] : Stored{};
                    step(x_value, y_value);
                    if (writes_x(kind)) x[i * x_step] = x_value;
                    if (writes_y(kind)) y[i * y_step] = y_value;
                }
            });
        });
    });
}

// Elements of one entry that are added to a state together.
struct Run {
    i64 entry, first, size;
};

template <class Stored>
Stored* start_of(const Vector& vector, Run run) {
    return vector.data.entry<Stored>(run.entry) + run.first * vector.increment;
}

// Few enough for the level 1 cache, so that a second look at them is cheap.
constexpr i64 gathered_bytes = 8192;

// A run of x, copied if it is not contiguous.
template <class Stored>
struct Gathered {
    Stored* x;
    i64 reals;
    alignas(64) Stored buffer[gathered_bytes / sizeof(Stored)];

    Gathered(const Vector& vector, Run run) : x(start_of<Stored>(vector, run)), reals(run.size * reals_in<Stored>) {
        const i64 step = vector.increment;
        if (step == 1) return;
        const Stored* from = std::exchange(x, buffer);
        for (i64 i = 0; i < run.size; ++i) buffer[i] = from[i * step];
    }
};

// add(state, args, run) takes in one run. Stretches are merged in order, whichever threads read them.
template <class Stored, class Output, class State, i64 run_bytes = gathered_bytes, class Add>
Kernel reduce_kernel(Add add) {
    return kernel_taking<ReduceArgs>([add](const ReduceArgs& args, int threads) {
        const i64 stretches = stretches_per_entry(args.batch, threads);
        std::vector<State> partials(stretches > 1 ? args.batch * stretches : 0);
        for_each_stretch(args.batch, args.x.size, stretches, threads, [&](i64 item, i64 entry, Range elements) {
            constexpr i64 capacity = run_bytes / sizeof(Stored);
            // Long vectors are summed in three levels, or late terms would drown in the sum so far.
            constexpr i64 runs_per_sum = 1024;
            State state, recent;
            for (i64 first = elements.first, runs = 1; first < elements.end; first += capacity, ++runs) {
                add(recent, args, Run{entry, first, min(capacity, elements.end - first)});
                if (runs % runs_per_sum == 0) state.merge(std::exchange(recent, {}));
            }
            state.merge(recent);
            if (stretches == 1) return state.template store_result<Output>(args, entry);
            partials[item] = state;
        });
        for (size_t first = 0; first < partials.size(); first += stretches) {
            for (i64 later = 1; later < stretches; ++later) partials[first].merge(partials[first + later]);
            partials[first].template store_result<Output>(args, first / stretches);
        }
    });
}

template <class T, class Stored>
T strided_dot(const Stored* x, i64 x_step, const Stored* y, i64 y_step, i64 size, bool conjugate_x) {
    const auto add = [&](T& sum, i64 i) {
        sum = multiply_add(conjugate_if(conjugate_x, convert<T>(x[i * x_step])), convert<T>(y[i * y_step]), sum);
    };
    T even{}, odd{};
    for (i64 i = 0; i + 1 < size; i += 2) {
        add(even, i);
        add(odd, i + 1);
    }
    if (size % 2 != 0) add(even, size - 1);
    return even + odd;
}

template <class Stored, class Output, class T>
Kernel dot_kernel(Isa isa) {
    constexpr i64 run_bytes = 32768;
    const auto dot = ANYBLAS_FOR_ISA(isa, dot_run<T, Real<Stored>>);
    return reduce_kernel<Stored, Output, Sum<T>, run_bytes>([dot](Sum<T>& sum, const ReduceArgs& args, Run run) {
        Stored *x = start_of<Stored>(args.x, run), *y = start_of<Stored>(args.y, run);
        const i64 x_step = args.x.increment, y_step = args.y.increment;
        sum.merge({x_step == 1 && y_step == 1
                       ? dot(parts_of(x), parts_of(y), run.size * reals_in<Stored>, args.x.conjugate)
                       : strided_dot<T>(x, x_step, y, y_step, run.size, args.x.conjugate)});
    });
}

template <class Stored, class R = Real<Stored>>
Kernel asum_kernel(Isa isa) {
    const auto asum = ANYBLAS_FOR_ISA(isa, asum_run<R>);
    return reduce_kernel<Stored, R, Sum<R>>([asum](Sum<R>& sum, const ReduceArgs& args, Run run) {
        const Gathered<Stored> gathered(args.x, run);
        sum.merge({asum(parts_of(gathered.x), gathered.reals)});
    });
}

template <class Stored, class R = Real<Stored>>
Kernel norm_kernel(Isa isa) {
    using State = SumOfSquares<R>;
    const auto squares = ANYBLAS_FOR_ISA(isa, squares_run<R, Real<Stored>>);
    return reduce_kernel<Stored, Real<Stored>, State>([squares](State& state, const ReduceArgs& args, Run run) {
        const Gathered<Stored> gathered(args.x, run);
        const R scale = state.add_or_find_scale(squares(parts_of(gathered.x), gathered.reals, 1));
        if (scale != 1) state.add_scaled(scale, squares(parts_of(gathered.x), gathered.reals, scale));
    });
}

// Only a run that holds a new best key is searched for its index.
template <class Stored, class R = Real<Stored>>
Kernel extreme_kernel(Isa isa) {
    using State = Extreme<R>;
    const auto largest = ANYBLAS_FOR_ISA(isa, largest_key<Stored>);
    return reduce_kernel<Stored, i64, State>([largest](State& state, const ReduceArgs& args, Run run) {
        const Gathered<Stored> gathered(args.x, run);
        if (run.first == 0) state = State::starting_with(gathered.x[0]);
        const i64 whole = run.size / key_grain * key_grain;
        R best = largest(parts_of(gathered.x), whole * reals_in<Stored>, args.finds_smallest ? -1 : 1);
        for (i64 i = whole; i < run.size; ++i) best = max(best, State::key_of(args, gathered.x[i]));
        if (best <= state.key) return;
        i64 at = 0;
        while (at + 1 < run.size && State::key_of(args, gathered.x[at]) != best) ++at;
        state = {best, run.first + at};
    });
}

}  // namespace

template <class T>
VectorLoops<T>::VectorLoops(Isa isa)
    : map(ANYBLAS_FOR_ISA(isa, map_run<T, R>)),
      dot(ANYBLAS_FOR_ISA(isa, dot_run<T, R>)),
      asum(ANYBLAS_FOR_ISA(isa, asum_run<R>)),
      largest(ANYBLAS_FOR_ISA(isa, largest_key<T>)) {}

template struct VectorLoops<f32>;
template struct VectorLoops<f64>;
template struct VectorLoops<c32>;
template struct VectorLoops<c64>;

Kernel make_map(const KernelSpec& spec, Isa isa) {
    switch (spec.types.input) {
        case Type::f16: return map_kernel<f16, f32>(isa);
        case Type::bf16: return map_kernel<bf16, f32>(isa);
        case Type::f32: return map_kernel<f32, f32>(isa);
        case Type::f64: return map_kernel<f64, f64>(isa);
        case Type::c32: return map_kernel<c32, c32>(isa);
        case Type::c64: return map_kernel<c64, c64>(isa);
        default: return nullptr;
    }
}

Kernel make_dot(const KernelSpec& spec, Isa isa) {
    switch (spec.types.input) {
        case Type::f16: return dot_kernel<f16, f16, f32>(isa);
        case Type::bf16: return dot_kernel<bf16, bf16, f32>(isa);
        case Type::f32:
            return spec.types.compute == Type::f64 ? dot_kernel<f32, f64, f64>(isa) : dot_kernel<f32, f32, f32>(isa);
        case Type::f64: return dot_kernel<f64, f64, f64>(isa);
        case Type::c32: return dot_kernel<c32, c32, c32>(isa);
        case Type::c64: return dot_kernel<c64, c64, c64>(isa);
        default: return nullptr;
    }
}

Kernel make_asum(const KernelSpec& spec, Isa isa) {
    return for_classic_type(spec.types.input, [isa]<class T>(T /*type*/) { return asum_kernel<T>(isa); });
}

Kernel make_nrm2(const KernelSpec& spec, Isa isa) {
    if (spec.types.input == Type::f16) return norm_kernel<f16, f32>(isa);
    if (spec.types.input == Type::bf16) return norm_kernel<bf16, f32>(isa);
    return for_classic_type(spec.types.input, [isa]<class T>(T /*type*/) { return norm_kernel<T>(isa); });
}

Kernel make_extreme(const KernelSpec& spec, Isa isa) {
    return for_classic_type(spec.types.input, [isa]<class T>(T /*type*/) { return extreme_kernel<T>(isa); });
}

Kernel make_rotation(const KernelSpec& spec, Isa /*isa*/) {
    return for_classic_type(spec.types.input, []<class T>(T /*type*/) {
        return kernel_taking<RotationArgs>([](const RotationArgs& args, int /*threads*/) {
            for (i64 entry = 0; entry < args.batch; ++entry) find_entry_rotation<T>(args, entry);
        });
    });
}

}  // namespace anyblas::host
