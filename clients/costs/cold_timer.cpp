#include "costs/cold_timer.hpp"

#include "common/timing.hpp"

namespace anyblas::clients {
namespace {

constexpr i64 alignment = 256;

i64 stride_bytes(const Model& model, const Use& use) {
    return model.stride(use) * size_of(model.source.type(use.slot));
}

i64 data_bytes(const Model& model, const Use& use) {
    return round_up(model.source.call.batch * stride_bytes(model, use), alignment);
}

i64 pointer_bytes(const Model& model, const Use& use) {
    const Call& call = model.source.call;
    const bool is_indirect = call.form == Form::batched && (use.role == Role::array || use.role == Role::small);
    return is_indirect ? round_up(call.batch * i64{sizeof(void*)}, alignment) : 0;
}

}  // namespace

ColdTimer::ColdTimer(Session& session, i64 largest_footprint)
    : session_(session), size_(largest_footprint + static_cast<i64>(cold_cache_bytes)), ring_(session, size_) {
    session_.device().fill_zero(ring_.data(), size_, session_.stream());
}

i64 ColdTimer::footprint(const Model& model) {
    i64 bytes = 0;
    for (const Use& use : model.uses) bytes += data_bytes(model, use) + pointer_bytes(model, use);
    return bytes;
}

void ColdTimer::place_operands(const Model& model, Call& call) {
    for (const Use& use : model.uses) {
        if (use.role == Role::scalar) continue;
        char* const data = ring_.data() + next_;
        (call.*use.slot).data = data;
        next_ += data_bytes(model, use);
        if (pointer_bytes(model, use) == 0) continue;
        std::vector<char*> pointers(call.batch);
        const i64 stride = stride_bytes(model, use);
        for (i64 entry = 0; entry < call.batch; ++entry) pointers[entry] = data + entry * stride;
        ring_.write(next_, pointers.data(), call.batch * i64{sizeof(void*)});
        (call.*use.slot).data = ring_.data() + next_;
        next_ += pointer_bytes(model, use);
    }
    if (model.alias) (call.*model.alias).data = (call.*model.aliased).data;
}

double ColdTimer::time_round(const Model& model, i64 count) {
    if (next_ + count * footprint(model) > size_) next_ = 0;
    const i64 first = next_;
    const DryCall scalars(model.source);
    std::vector<Call> calls(count, scalars.call);
    for (Call& call : calls) place_operands(model, call);
    const Function& function = *model.source.function;
    const Thunk thunk = thunk_of(function);
    const double total = session_.microseconds([&] {
        for (const Call& call : calls) require(thunk(session_.handle(), call), function.name);
    });
    // A solve leaves NaNs, and pointers read as denormal numbers, which are slow on a CPU.
    session_.device().fill_zero(ring_.data() + first, next_ - first, session_.stream());
    session_.synchronize();
    return total / static_cast<double>(count);
}

double ColdTimer::microseconds(const Model& model, int rounds) {
    constexpr double round_microseconds = 200, long_microseconds = 2000;
    session_.set_pointer_mode(model.source.device_scalars);
    // The first call loads its kernels, and may allocate.
    double least = time_round(model, 1);
    for (int round = 0; round < rounds; ++round) {
        // A single short call is mostly latency.
        const i64 most = std::min<i64>(8, size_ / footprint(model));
        const i64 count = std::clamp<i64>(std::llround(round_microseconds / std::max(least, 1.0)), 1, most);
        least = std::min(least, time_round(model, count));
        if (least > long_microseconds) ++round;
    }
    return least;
}

}  // namespace anyblas::clients
