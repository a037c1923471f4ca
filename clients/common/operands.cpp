#include "common/operands.hpp"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

namespace anyblas::clients {
namespace {

constexpr i64 guard_bytes = 1024;
constexpr i64 alignment = 256;
constexpr i64 page_bytes = 32768;             // results are read back in pieces of this size, as a check asks for them
constexpr double least_rotated_bytes = 4096;  // a copy counts as this much, which bounds their number

// A different prime for each operand, so that their products do not repeat either.
i64 period(const Model& model, const Use& use) {
    constexpr i64 primes[] = {65521, 65519, 65497, 65479, 65449, 65447, 65437, 65423};
    return primes[(model.find(use.slot) - model.uses.data()) % std::size(primes)];
}

}  // namespace

// Draws the values of one operand.
class Operand::Source {
public:
    Source(const Model& model, const Use& use, bool is_periodic)
        : use_(use),
          data_(model.source.data),
          type_(model.source.type(use.slot)),
          random_(model.source.seed * 64 + (model.find(use.slot) - model.uses.data())) {
        // Long sums are thinned out with zeros, so that they stay exact in the type that they are computed in.
        const double room = std::ldexp(1.0, precision(model.source.compute_type()) - 6);
        density_ = std::sqrt(room / std::max<i64>(model.depth(), 1));
        // A timed product with a triangle is repeated in place, and must not overflow any more than a solve.
        const bool is_triangular = use.shape.structure == Structure::triangular;
        is_conditioned_ = use.is_solved_with || (is_triangular && is_periodic && data_ != Data::integers);
        if (is_conditioned_ && data_ != Data::ill_conditioned) {
            scale_ = 1 / std::sqrt(std::max<i64>(1, std::min(use.shape.rows, use.shape.reach())));
            data_ = Data::uniform;
        }
    }

    bool is_conditioned() const { return is_conditioned_; }

    Value next(bool on_diagonal = false, i64 row = 0) {
        if (use_.draw) return use_.draw(row, random_);
        if (use_.role == Role::scalar) return use_.value;
        if (data_ == Data::ones) return 1;
        const double real = part();
        const Value value{real, is_complex(type_) ? part() : 0};
        if (!on_diagonal || !is_conditioned_) return scale_ * value;
        const double size = (data_ == Data::ill_conditioned ? 0.4 : 0.9) + 0.2 * random_.fraction();
        return value == 0.0 ? size : value * (size / std::abs(value));
    }

private:
    double part() {
        if (data_ == Data::integers) {
            if (density_ < 1 && random_.fraction() > density_) return 0;
            return random_.pick({-3, -2, -1, 1, 2, 3});
        }
        if (is_integer(type_)) return static_cast<double>(random_.between(-128, 127));
        if (data_ == Data::trigonometric) return std::sin(static_cast<double>(random_.between(0, 1 << 20)));
        return random_.fraction() - 0.5;
    }

    const Use& use_;
    Data data_;
    Type type_;
    Random random_;
    double density_ = 1, scale_ = 1;
    bool is_conditioned_ = false;
};

Operand::Operand(Session& session, const Model& model, const Use& use, Placement placement, i64 copies)
    : use_(use),
      type_(model.source.type(use.slot)),
      element_bytes_(size_of(type_)),
      is_periodic_(placement == Placement::periodic && use.role == Role::array),
      is_indirect_(model.source.call.form == Form::batched && (use.role == Role::array || use.role == Role::small)),
      entries_(use.role == Role::scalar ? 1 : std::max<i64>(model.source.call.batch, 0)),
      stride_(model.stride(use)),
      copies_(use.role == Role::array ? copies : 1) {
    const i64 guard = is_periodic_ ? 0 : guard_bytes;
    origin_ = guard / element_bytes_ + (model.source.is_misaligned(use.slot) ? 1 : 0);
    const i64 extent = entries_ == 0 ? 0 : (entries_ - 1) * std::abs(stride_) + use.shape.span();
    bytes_ = (origin_ + extent) * element_bytes_;
    if (placement != Placement::fenced) bytes_ = round_up(bytes_ + guard, alignment);

    const bool on_host = use.role != Role::array && !model.source.device_scalars;
    memory_ = Memory(session, bytes_ * copies_, on_host, placement == Placement::fenced);
    if (is_indirect_) make_pointer_array(session, on_host);

    Source source(model, use, is_periodic_);
    image_.resize(is_periodic_ ? std::min(bytes_, period(model, use) * element_bytes_) : bytes_);
    is_periodic_ ? fill_periodic(source) : fill_guarded(source, model.is_no_op());
    reset();
}

// A pointer array's entries run backwards through memory, so that taking it for a strided batch shows.
i64 Operand::start(i64 entry) const {
    return origin_ + (stride_ < 0 || is_indirect_ ? entries_ - 1 - entry : entry) * std::abs(stride_);
}

void Operand::make_pointer_array(Session& session, bool on_host) {
    std::vector<char*> pointers;
    for (i64 copy = 0; copy < copies_; ++copy) {
        for (i64 entry = 0; entry < entries_; ++entry) {
            pointers.push_back(memory_.data() + copy * bytes_ + start(entry) * element_bytes_);
        }
    }
    const i64 bytes = std::ssize(pointers) * sizeof(char*);
    pointers_ = Memory(session, bytes, on_host, !is_periodic_);
    pointers_.write(0, pointers.data(), bytes);
}

void* Operand::pointer(i64 copy) const {
    copy %= copies_;
    if (is_indirect_) return pointers_.data() + copy * entries_ * sizeof(char*);
    return memory_.data() + copy * bytes_ + (entries_ == 0 ? origin_ : start(0)) * element_bytes_;
}

void Operand::fill_periodic(Source& source) {
    for (i64 at = 0; at < std::ssize(image_); at += element_bytes_) store(type_, source.next(), &image_[at]);
    if (!source.is_conditioned() || use_.shape.is_empty()) return;
    diagonal_.resize(use_.shape.rows * element_bytes_);
    for (i64 at = 0; at < std::ssize(diagonal_); at += element_bytes_) store(type_, source.next(true), &diagonal_[at]);
}

void Operand::fill_guarded(Source& source, bool is_no_op) {
    const Type real = real_type(type_);
    store_poison(real, image_.data());
    for (i64 filled = size_of(real); filled < bytes_; filled *= 2) {
        std::memcpy(&image_[filled], image_.data(), std::min(filled, bytes_ - filled));
    }
    if (!use_.is_read) return;
    const bool real_diagonal = use_.shape.structure == Structure::hermitian;
    for (i64 entry = 0; entry < entries_; ++entry) {
        use_.shape.for_each_stored([&](i64 row, i64 col) {
            char* element = &image_[index(entry, row, col) * element_bytes_];
            const Value value = source.next(row == col, row);
            if (!real_diagonal || row != col) return store(type_, value, element);
            // The imaginary part stays poisoned, unless the call may rightly leave it as it is.
            store(is_no_op ? type_ : real, value.real(), element);
        });
    }
}

void Operand::set(i64 entry, i64 row, i64 col, Value value) {
    if (is_periodic_) throw std::logic_error("a periodic operand's elements cannot be set");
    store(type_, value, &image_[index(entry, row, col) * element_bytes_]);
}

void Operand::write_diagonal() {
    const Shape& shape = use_.shape;
    const i64 run = shape.storage == Storage::packed ? 1 : shape.rows;  // of evenly spaced elements
    const i64 pitch = (run == 1 ? 1 : shape.offset(1, 1) - shape.offset(0, 0)) * element_bytes_;
    // Each copy to a GPU takes as long as moving this many bytes, so many small ones go through one round trip.
    constexpr i64 bytes_like_a_copy = 32768;
    std::vector<char> whole(entries_ * (shape.rows / run) * bytes_like_a_copy > bytes_ ? bytes_ : 0);
    if (!whole.empty()) memory_.read(0, whole.data(), bytes_);
    for (i64 entry = 0; entry < entries_; ++entry) {
        for (i64 row = 0; row < shape.rows; row += whole.empty() ? run : 1) {
            const i64 offset = index(entry, row, row) * element_bytes_;
            const char* value = &diagonal_[row * element_bytes_];
            if (whole.empty()) {
                memory_.write_spaced(offset, pitch, value, element_bytes_, run);
            } else {
                std::copy_n(value, element_bytes_, &whole[offset]);
            }
        }
    }
    if (!whole.empty()) memory_.write(0, whole.data(), bytes_);
}

void Operand::reset() {
    invalidate();
    memory_.write(0, image_.data(), std::ssize(image_));
    memory_.replicate(std::ssize(image_), bytes_);
    if (!diagonal_.empty()) write_diagonal();
    memory_.replicate(bytes_, bytes_ * copies_);
}

template <class Read>
Value Operand::element(i64 row, i64 col, const Read& read) const {
    const Shape& shape = use_.shape;
    if (shape.stores(row, col)) return read(row, col);
    if (row == col) return 1;
    const bool is_mirrored = shape.structure == Structure::symmetric || shape.structure == Structure::hermitian;
    if (!is_mirrored || !shape.stores(col, row)) return 0;
    return shape.structure == Structure::hermitian ? std::conj(read(col, row)) : read(col, row);
}

Value Operand::before(i64 entry, i64 row, i64 col) const {
    return element(row, col, [&](i64 i, i64 j) -> Value {
        if (i == j && !diagonal_.empty()) return load(type_, &diagonal_[i * element_bytes_]);
        const i64 at = index(entry, i, j) * element_bytes_;
        const Value value = load(type_, &image_[at < std::ssize(image_) ? at : at % std::ssize(image_)]);
        return i == j && use_.shape.structure == Structure::hermitian ? value.real() : value;
    });
}

Value Operand::after(i64 entry, i64 row, i64 col) {
    return element(row, col, [&](i64 i, i64 j) {
        const i64 at = index(entry, i, j) * element_bytes_, first = at / page_bytes * page_bytes;
        if (pages_.empty()) pages_.resize(ceil_div(bytes_, page_bytes));
        std::vector<char>& page = pages_[at / page_bytes];
        if (page.empty()) {
            page.resize(std::min(page_bytes, bytes_ - first));
            memory_.read(first, page.data(), std::ssize(page));
        }
        return load(type_, &page[at - first]);
    });
}

std::vector<char> Operand::contents() const {
    std::vector<char> now(bytes_);
    memory_.read(0, now.data(), bytes_);
    return now;
}

std::string Operand::stray_write() const {
    std::vector<char> now = contents();
    for (i64 entry = 0; use_.is_written && entry < entries_; ++entry) {
        use_.shape.for_each_stored([&](i64 row, i64 col) {
            const i64 at = index(entry, row, col) * element_bytes_;
            std::memcpy(&now[at], &image_[at], element_bytes_);
        });
    }
    if (now == image_) return {};
    const i64 changed = (std::ranges::mismatch(now, image_).in1 - now.begin()) / element_bytes_;
    return fmt::format("{} was written to {}[{}], which must not change",
                       to_string(load(type_, &now[changed * element_bytes_])), slot_name(use_.slot), changed - origin_);
}

Operands::Operands(Session& session, const Case& test, Placement placement, double rotate_bytes)
    : session_(session), model_(test), placement_(placement) {
    const double bytes = model_.bytes();
    const i64 copies = std::max<i64>(1, std::ceil(rotate_bytes / std::max(bytes, least_rotated_bytes)));
    calls_.assign(copies, test.call);
    for (const Use& use : model_.uses) {
        const Operand& operand = operands_.emplace_back(session, model_, use, placement, copies);
        for (i64 copy = 0; copy < copies; ++copy) {
            (calls_[copy].*use.slot).data = operand.pointer(copy);
            if (use.slot == model_.aliased) (calls_[copy].*model_.alias).data = operand.pointer(copy);
        }
    }
}

Operand& Operands::operator[](Slot slot) {
    return operands_[&model_.use(slot == model_.alias ? model_.aliased : slot) - model_.uses.data()];
}

void Operands::reset() {
    for (Operand& operand : operands_) operand.reset();
}

void Operands::prepare_handle() const { session_.set_pointer_mode(source().device_scalars); }

rocblas_status Operands::run() {
    prepare_handle();
    return source().invoke(session_.handle(), calls_[0]);
}

DryCall::DryCall(const Case& test) : call(test.call) {
    const Model model(test);
    u64 address = 0;
    for (const Use& use : model.uses) {
        void*& data = (call.*use.slot).data;
        if (use.role == Role::array) {
            address += u64{1} << 44;
            data = reinterpret_cast<void*>(address + (test.is_misaligned(use.slot) ? size_of(test.type(use.slot)) : 0));
        } else {
            scalars_.emplace_back((use.role == Role::scalar ? 1 : std::max<i64>(call.batch, 1)) * 4);
            data = scalars_.back().data();
            store(test.type(use.slot), use.value, data);
        }
    }
    if (model.alias) (call.*model.alias).data = (call.*model.aliased).data;
}

}  // namespace anyblas::clients
