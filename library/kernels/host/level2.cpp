// The host's level 2 kernels: they share a matrix out among threads, and make its vectors contiguous.
#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "args/division.hpp"
#include "host/columns.hpp"
#include "host/thread_pool.hpp"

namespace anyblas::host {
namespace {

Interval interval_of(i64 count, int share, int shares, i64 grain = 1) {
    const Range range = share_of(count, share, shares, grain);
    return {range.first, range.end};
}

// One of `shares` blocks that hold about as many elements each. Whole columns are the longer runs of memory, but with
// `has_sums` each share of them costs a whole column of partial sums.
Block block_of(const StoredMatrix& a, int share, int shares, bool has_sums) {
    constexpr i64 row_grain = 64, col_grain = 4;
    if (shares == 1) return {{0, a.rows}, {0, a.cols}};
    if (a.rows > 4 * a.cols && a.diagonals() > a.cols && (has_sums || a.cols < 2 * col_grain * shares))
        return {interval_of(a.rows, share, shares, row_grain), {0, a.cols}};
    const bool is_triangle = a.is_triangular() && 2 * a.diagonals() > a.cols;
    if (!is_triangle) return {{0, a.rows}, interval_of(a.cols, share, shares, col_grain)};
    const auto from_tip = [&](int count) { return static_cast<i64>(a.cols * std::sqrt(1.0 * count / shares)); };
    if (a.is_upper()) return {{0, a.rows}, {from_tip(share), from_tip(share + 1)}};
    return {{0, a.rows}, {a.cols - from_tip(share + 1), a.cols - from_tip(share)}};
}

// Calls body(entry, threads) for each entry: whole entries go to the threads if there are enough.
template <class Body>
void for_entries(i64 batch, int threads, const Body& body) {
    if (batch == 1) return body(0, threads);
    const int shares = batch >= threads ? threads : 1;
    run_shares(shares, [&](int share) {
        const Range entries = share_of(batch, share, shares);
        for (i64 entry = entries.first; entry < entries.end; ++entry) body(entry, threads / shares);
    });
}

template <class T>
T* buffer_of(i64 count) {
    return reinterpret_cast<T*>(thread_buffer(count * sizeof(T)));
}

// The room that `contiguous` needs for this vector.
template <class Stored, class T>
i64 room_for(const Vector& vector) {
    return is_same<Stored, T> && vector.increment == 1 ? 0 : round_up(vector.size, 16);
}

// The vector itself, or a copy in `room`.
template <class Stored, class T>
T* contiguous(const Vector& vector, i64 entry, T* room) {
    Stored* data = vector.data.entry<Stored>(entry);
    if constexpr (is_same<Stored, T>) {
        if (vector.increment == 1) return data;
    }
    for (i64 i = 0; i < vector.size; ++i) room[i] = convert<T>(data[i * vector.increment]);
    return room;
}

// Each thread sums its block into a window of its own. y is written only after all have, so y may be x.
template <class Input, class Output, class T>
class MatvecKernel {
public:
    using Args = MatvecArgs;
    explicit MatvecKernel(Isa isa) : columns_(isa) {}

    void operator()(const Args& args, int threads) const {
        const Matvec& product = args.product;
        const bool adds = product.layout != MatvecLayout::transposed, dots = product.layout != MatvecLayout::plain;
        Share only;
        std::vector<Share> several(product.batch >= threads ? 0 : threads);
        const std::span<Share> shares = several.empty() ? std::span(&only, 1) : several;
        i64 room = room_for<Input, T>(product.x);
        for (size_t index = 0; index < shares.size(); ++index) {
            const Block block = block_of(product.a, index, shares.size(), true);
            const Interval rows = block.rows.within(product.a.rows_of(block.cols)), cols = block.cols;
            const Interval both{min(rows.first, cols.first), max(rows.end, cols.end)};
            const Interval reach = shares.size() == 1 ? Interval{0, product.y.size}
                                   : adds && dots     ? both
                                   : adds             ? rows
                                                      : cols;
            shares[index] = {block, reach, room};
            room += round_up(shares[index].reach.size(), 16);
        }

        for_entries(product.batch, threads, [&](i64 entry, int count) {
            const T alpha = product.alpha.get<T>(entry);
            if (alpha == T{}) return scale_y(product, entry);
            T* buffer = buffer_of<T>(room);
            const Input* a = product.a.data.entry<Input>(entry);
            const Window<const T> x{contiguous<Input>(product.x, entry, buffer)};
            run_shares(count, [&](int index) {
                const Share& share = shares[index];
                const Window<T> sums{buffer + share.offset, share.reach.first};
                std::fill_n(sums.data, share.reach.size(), T{});
                BlockProduct<T> both{x, sums, x, sums, product.conjugate};
                if (!adds) both = {{}, {}, x, sums, product.conjugate};
                if (!dots) both = {x, sums};
                columns_.multiply(product.a, a, share.block, both);
            });
            // Starting the threads again costs about as much as finishing this many elements.
            const int finishers = product.y.size > 4096 ? count : 1;
            run_shares(finishers, [&](int index) {
                finish(product, entry, interval_of(product.y.size, index, finishers, 16), shares, buffer, x.data);
            });
        });
    }

private:
    struct Share {
        Block block;
        Interval reach;  // in y
        i64 offset = 0;  // of its sums in the buffer
    };

    static T scaled_y(T beta, const Output& y) { return beta == T{} ? T{} : scaled(beta, convert<T>(y)); }

    static void scale_y(const Matvec& product, i64 entry) {
        const T beta = product.beta.get<T>(entry);
        Output* y = product.y.data.entry<Output>(entry);
        for (i64 i = 0; i < product.y.size; ++i) {
            y[i * product.y.increment] = convert<Output>(scaled_y(beta, y[i * product.y.increment]));
        }
    }

    void finish(const Matvec& product, i64 entry, Interval part, std::span<const Share> shares, T* buffer,
                const T* x) const {
        if (shares.size() == 1) return write_y(product, entry, part, buffer + shares[0].offset + part.first, x);
        constexpr i64 chunk = 256;
        for (i64 first = part.first; first < part.end; first += chunk) {
            const Interval here = part.within({first, first + chunk});
            T sums[chunk];
            std::fill_n(sums, here.size(), T{});
            for (const Share& share : shares) {
                const Interval common = here.within(share.reach);
                for (i64 i = common.first; i < common.end; ++i) {
                    sums[i - first] = sums[i - first] + buffer[share.offset + i - share.reach.first];
                }
            }
            write_y(product, entry, here, sums, x);
        }
    }

    void write_y(const Matvec& product, i64 entry, Interval part, T* sums, const T* x) const {
        const T alpha = product.alpha.get<T>(entry), beta = product.beta.get<T>(entry);
        const Input* a = product.a.data.entry<Input>(entry);
        for (i64 i = part.first; i < part.end && product.a.diagonal != Diagonal::in_band; ++i) {
            const T diagonal = diagonal_element<T>(product.a, i, product.conjugate, [a](i64 at) { return a[at]; });
            sums[i - part.first] = sums[i - part.first] + scaled(diagonal, x[i]);
        }
        Output* y = product.y.data.entry<Output>(entry);
        const i64 increment = product.y.increment;
        if constexpr (is_same<Output, T>) {
            if (increment == 1) return columns_.finish(alpha, sums, beta, y + part.first, part.size());
        }
        for (i64 i = part.first; i < part.end; ++i)
            y[i * increment] = convert<Output>(scaled_y(beta, y[i * increment]) + scaled(alpha, sums[i - part.first]));
    }

    Columns<Input, T> columns_;
};

template <class T>
class RankUpdateKernel {
public:
    using Args = RankUpdateArgs;
    explicit RankUpdateKernel(Isa isa) : columns_(isa) {}

    void operator()(const Args& args, int threads) const {
        const RankUpdate& update = args.update;
        for_entries(update.batch, threads, [&](i64 entry, int shares) {
            const T alpha = update.alpha.get<T>(entry);
            if (alpha == T{}) return;
            const i64 x_room = room_for<T, T>(update.x);
            T* buffer = buffer_of<T>(x_room + room_for<T, T>(update.y));
            const T* x = contiguous<T>(update.x, entry, buffer);
            const T* y = contiguous<T>(update.y, entry, buffer + x_room);
            T* a = update.a.data.entry<T>(entry);
            run_shares(shares, [&](int share) {
                columns_.update(update, a, block_of(update.a, share, shares, false), alpha, x, y);
            });
        });
    }

private:
    Columns<T, T> columns_;
};

// Substitutes a few unknowns at a time; the rest of their columns goes through the vector loops.
template <class T>
class SolveKernel {
public:
    using Args = SolveArgs;
    explicit SolveKernel(Isa isa) : columns_(isa) {}

    void operator()(const Args& args, int threads) const {
        const TriangularSystem& system = args.system;
        const i64 n = system.x.size, steps = ceil_div(n, width);
        for_entries(system.batch, threads, [&](i64 entry, int /*threads*/) {
            T* x = contiguous<T>(system.x, entry, buffer_of<T>(room_for<T, T>(system.x)));
            const T* a = system.a.data.entry<T>(entry);
            if (system.a.diagonals() <= 2 * width) {
                substitute(system, a, x, {0, n});
            } else {
                for (i64 step = 0; step < steps; ++step) {
                    const i64 first = (system.is_backward() ? steps - 1 - step : step) * width;
                    solve_step(system, a, x, {first, min(first + width, n)});
                }
            }
            T* given = system.x.data.entry<T>(entry);
            for (i64 i = 0; i < n && given != x; ++i) given[i * system.x.increment] = x[i];
        });
    }

private:
    static constexpr i64 width = 8;

    void solve_step(const TriangularSystem& system, const T* data, T* x, Interval step) const {
        const StoredMatrix& a = system.a;
        const Interval rest = a.is_upper() ? Interval{0, step.first} : Interval{step.end, a.rows};
        T terms[width] = {};
        if (system.transposed) {
            columns_.multiply(a, data, {rest, step}, {{}, {}, {x}, {terms, step.first}, system.conjugate});
            for (i64 j = step.first; j < step.end; ++j) x[j] = x[j] - terms[j - step.first];
        }
        substitute(system, data, x, step);
        if (system.transposed) return;
        for (i64 j = step.first; j < step.end; ++j) terms[j - step.first] = -x[j];
        columns_.multiply(a, data, {rest, step}, {{terms, step.first}, {x}});
    }

    // Within the diagonal block of `step`.
    static void substitute(const TriangularSystem& system, const T* data, T* x, Interval step) {
        const StoredMatrix a = system.a;  // which the stores cannot change
        const bool conjugate = system.conjugate, transposed = system.transposed, is_backward = system.is_backward();
        for (i64 turn = 0; turn < step.size(); ++turn) {
            const i64 j = is_backward ? step.end - 1 - turn : step.first + turn, start = a.column_start(j);
            const Interval near = step.within({j - a.above, j + a.below + 1});
            // The unknown that is next, or was last, is the one that the others wait for.
            const i64 outward = a.is_upper() ? -1 : 1;
            T value = x[j];
            for (i64 left = near.size(); left > 0 && transposed; left = pinned(left - 1))
                value = value - conjugate_if(conjugate, data[start + j + left * outward]) * x[j + left * outward];
            if (a.diagonal != Diagonal::unit) value = divide(value, conjugate_if(conjugate, data[start + j]));
            x[j] = value;
            for (i64 done = 1; done <= near.size() && !transposed; done = pinned(done + 1))
                x[j + done * outward] = x[j + done * outward] - data[start + j + done * outward] * value;
        }
    }

    Columns<T, T> columns_;
};

template <class Body>
Kernel make(Isa isa) {
    return kernel_taking<typename Body::Args>(Body(isa));
}

template <template <class> class Body>
Kernel make_for(Type type, Isa isa) {
    return for_classic_type(type, [isa]<class T>(T) { return make<Body<T>>(isa); });
}

template <class T>
using UniformMatvecKernel = MatvecKernel<T, T, T>;

template <class Half>
Kernel make_mixed(Type output, Isa isa) {
    return output == Type::f32 ? make<MatvecKernel<Half, f32, f32>>(isa) : make<MatvecKernel<Half, Half, f32>>(isa);
}

}  // namespace

Kernel make_matvec(const KernelSpec& spec, Isa isa) {
    if (spec.types.input == Type::f16) return make_mixed<f16>(spec.types.output, isa);
    if (spec.types.input == Type::bf16) return make_mixed<bf16>(spec.types.output, isa);
    return make_for<UniformMatvecKernel>(spec.types.input, isa);
}
Kernel make_rank_update(const KernelSpec& spec, Isa isa) { return make_for<RankUpdateKernel>(spec.types.input, isa); }
Kernel make_solve(const KernelSpec& spec, Isa isa) { return make_for<SolveKernel>(spec.types.input, isa); }

}  // namespace anyblas::host
