#include "blas/level1.hpp"

#include <cstring>
#include <vector>

#include "blas/head_start.hpp"
#include "host/kernel.hpp"
#include "runtime/error.hpp"
#include "select/operations/level1.hpp"

namespace anyblas {
namespace {

Type computed_as(Type type) { return size_of(type) == 2 ? Type::f32 : type; }

// Where the order of the elements is free, two backward vectors are two forward ones, which may be contiguous.
void turn_forward(Vector& x, Vector& y) {
    if (x.increment >= 0 || y.increment >= 0) return;
    for (Vector* vector : {&x, &y}) {
        vector->data.offset += (vector->size - 1) * vector->increment;
        vector->increment = -vector->increment;
    }
}

// Entries that follow each other as their elements do are one vector.
void join_entries(MapArgs& args) {
    const auto follow = [](const Vector& vector) {
        return !vector.data.indirect && vector.data.stride == vector.size * vector.increment;
    };
    if (!follow(args.x) || !follow(args.y)) return;
    args.x.size = args.y.size = args.x.size * args.batch;
    args.batch = 1;
}

template <class Args>
u32 traits_of(const Args& args, bool is_entry_by_entry = false) {
    const auto steps_in_32_bits = [](const Vector& vector) {
        return vector.increment >= 0 && vector.increment < 1 << 28;
    };
    const bool is_regular = !is_entry_by_entry && steps_in_32_bits(args.x) && steps_in_32_bits(args.y);
    return is_regular ? 0 : irregular_vectors;
}

bool is_sparse(const Vector& vector) {
    return vector.increment > 1 && vector.increment >= 16 / size_of(vector.data.type);
}

template <class Args>
void launch_over_batch(Context& context, const Problem& problem, const Choice& choice, Args& args) {
    if (choice.plan.is_by_element) return context.launch(choice, ElementArgs<Args>{args, choice.plan.element_schedule});
    const i64 blocks = choice.launch.blocks, threads = choice.launch.threads;
    VectorSchedule& schedule = args.schedule;
    schedule = {.shares = static_cast<u32>(blocks > args.batch ? blocks / args.batch : 1),
                .team_log = team_log_for(problem.n, args.x.data.type, threads),
                .early_blocks = choice.plan.early_blocks};
    // A loop over entries would double the kernels' registers, and only a batch of millions outgrows a grid.
    do {
        context.launch(choice, args);
        schedule.first_entry += blocks * threads >> schedule.team_log;
    } while (blocks == max_blocks && schedule.first_entry < args.batch);
}

// Device memory for what is on its way to or from the host, even if there is no scratch.
class Staging {
public:
    Staging(Context& context, i64 bytes) : context_(context), bytes_(bytes), lease_(context.lease(bytes)) {
        if (!lease_ && !context.is_dry()) owned_ = context.device().allocate(bytes);
    }
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    ~Staging() {
        if (owned_) context_.device().release(owned_);
    }

    void* data() const { return owned_ ? owned_ : lease_.data(); }
    void copy(void* to, const void* from) const {
        if (!context_.is_dry()) context_.device().copy({to, bytes_, from, bytes_, bytes_}, context_.stream);
    }
    void wait() const {
        if (!context_.is_dry()) context_.device().synchronize(context_.stream);
    }

private:
    Context& context_;
    size_t bytes_;
    Scratch::Lease lease_;
    void* owned_ = nullptr;
};

bool is_capturing(Context& context) { return !context.is_dry() && context.device().capture_id(context.stream) != 0; }

f64 rotm_number(const Batch& numbers, i64 entry, int index) {
    return numbers.type == Type::f32 ? numbers.entry<f32>(entry)[index] : numbers.entry<f64>(entry)[index];
}

Problem problem_of(Reduction reduction, const ReduceArgs& args) {
    const Type input = args.x.data.type, output = args.result_type;
    Problem problem{.types = {input, output, computed_as(output)},
                    .traits = traits_of(args),
                    .n = args.x.size,
                    .batch = args.batch};
    switch (reduction) {
        case Reduction::dot: problem.operation = &dot_operation(); break;
        case Reduction::asum: problem.operation = &asum_operation(); break;
        case Reduction::nrm2: problem.operation = &nrm2_operation(); break;
        case Reduction::extreme:
            problem.operation = &extreme_operation();
            problem.types = {input, Type::i64, real_type(input)};
            break;
    }
    return problem;
}

void reduce_on_device(Context& context, const Problem& problem, ReduceArgs& args) {
    Choice choice = context.choose(problem);
    Scratch::Lease partials;
    if (choice.plan.scratch_bytes > 0) {
        partials = context.lease(choice.plan.scratch_bytes);
        args.partials = partials.data();
        args.counters = context.counters();
        if (!partials || !args.counters) choice = context.choose_without_scratch(problem);
    }
    if (choice.plan.is_by_element) args.head_start = head_start(args);
    launch_over_batch(context, problem, choice, args);
}

}  // namespace

void map_vectors(Context& context, MapArgs args) {
    turn_forward(args.x, args.y);
    const Type type = args.x.data.type;
    const bool is_entry_by_entry = args.is_sequential() || args.has_scalars_for_each_entry();
    if (!is_entry_by_entry) join_entries(args);
    const Problem problem{
        .operation = &map_operation(),
        .types = {type, type, computed_as(type)},
        .layout = static_cast<int>(args.kind),
        .traits = traits_of(args, is_entry_by_entry) | (is_sparse(args.x) || is_sparse(args.y) ? sparse_vectors : 0),
        .n = args.is_sequential() ? 1 : args.x.size,
        .batch = args.batch};
    if (!context.is_host()) args.head_start = head_start(args);
    launch_over_batch(context, problem, context.choose(problem), args);
}

bool is_identity_rotm(const Batch& numbers, i64 batch) {
    for (i64 entry = 0; entry < batch; ++entry) {
        if (rotm_number(numbers, entry, 0) != -2) return false;
    }
    return true;
}

void rotate_modified(Context& context, const Vector& x, const Vector& y, i64 batch, const Batch& numbers,
                     Memory memory) {
    MapArgs args{.kind = MapKind::rotate, .x = x, .y = y, .batch = batch, .rotm = numbers};
    if (memory == Memory::device || context.is_host()) return map_vectors(context, args);

    // The numbers travel with the launch where one set serves all entries. So they must in a graph, which would
    // otherwise copy from the host again at each replay.
    const bool is_shared = batch == 1 || (!numbers.indirect && numbers.stride == 0);
    if (is_shared || is_capturing(context)) {
        args.rotm = {.type = numbers.type};
        args.batch = is_shared ? batch : 1;
        for (i64 entry = 0; entry < batch; entry += args.batch) {
            for (int i = 0; i < rotm_numbers; ++i) args.rotm_values[i] = rotm_number(numbers, entry, i);
            args.x.data = x.data.from_entry(entry);
            args.y.data = y.data.from_entry(entry);
            map_vectors(context, args);
        }
        return;
    }

    const i64 entry_bytes = rotm_numbers * size_of(numbers.type);
    std::vector<char> gathered(batch * entry_bytes);
    for (i64 entry = 0; entry < batch; ++entry) {
        const void* from =
            numbers.type == Type::f32 ? static_cast<void*>(numbers.entry<f32>(entry)) : numbers.entry<f64>(entry);
        std::memcpy(&gathered[entry * entry_bytes], from, entry_bytes);
    }
    const Staging staging(context, std::ssize(gathered));
    staging.copy(staging.data(), gathered.data());
    args.rotm = {staging.data(), rotm_numbers, 0, numbers.type};
    map_vectors(context, args);
    staging.wait();
}

void reduce(Context& context, Reduction reduction, ReduceArgs& args, Memory results) {
    turn_forward(args.x, args.y);
    const Problem problem = problem_of(reduction, args);
    if (results == Memory::device || context.is_host()) return reduce_on_device(context, problem, args);

    if (is_capturing(context)) {
        throw Error(Failure::bad_value,
                    "a result in host memory cannot be captured in a graph: use device pointer mode");
    }
    const Staging staging(context, args.batch * size_of(args.result_type));
    void* on_host = std::exchange(args.results, staging.data());
    reduce_on_device(context, problem, args);
    staging.copy(on_host, staging.data());
    staging.wait();
}

void zero_results(Context& context, void* results, i64 bytes, Memory memory) {
    if (context.is_dry() || bytes == 0) return;
    if (memory == Memory::host) {
        std::memset(results, 0, bytes);
    } else {
        context.device().fill_zero(results, bytes, context.stream);
    }
}

void find_rotations(Context& context, const RotationArgs& args, Memory memory) {
    const Types types = Types::all(args.a.type);
    if (memory == Memory::device) {
        context.launch(context.choose({.operation = &rotation_operation(), .types = types, .batch = args.batch}), args);
    } else if (!context.is_dry()) {
        host::make_rotation({.types = types}, host::Isa::generic)(&args, 1);
    }
}

}  // namespace anyblas
