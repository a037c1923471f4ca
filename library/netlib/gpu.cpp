#include "netlib/gpu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "api/status.hpp"
#include "api/views.hpp"
#include "netlib/host_handle.hpp"

namespace anyblas::netlib {
namespace {

// A triangle travels in panels of this many columns.
constexpr i64 panel_width = 256;
// Allocating takes about a millisecond, which only shorter calls notice. More than this goes back after each call.
constexpr i64 most_bytes_kept = i64{256} << 20;

struct Block {
    i64 row, col, rows, cols;
};

// Calls visit(diagonal block, the rest of its panel within the triangle).
template <class Visit>
void for_each_panel(const Operand& operand, Visit visit) {
    const i64 order = operand.extent.rows;
    for (i64 col = 0; col < order; col += panel_width) {
        const i64 width = min(panel_width, order - col), below = col + width;
        visit(Block{col, col, width, width},
              operand.fill == rocblas_fill_upper ? Block{0, col, col, width} : Block{below, col, order - below, width});
    }
}

Copy to_device(const Operand& operand, const Block& block, char* buffer) {
    const i64 size = operand.element_bytes();
    return {buffer + operand.device_offset + (block.row + block.col * operand.device_ld) * size,
            static_cast<size_t>(operand.device_ld * size),
            static_cast<char*>(operand.host.data) + (block.row + block.col * operand.host.ld) * size,
            static_cast<size_t>(operand.host.ld * size),
            static_cast<size_t>(block.rows * size),
            static_cast<size_t>(block.cols)};
}

Copy reversed(const Copy& copy) {
    return {const_cast<void*>(copy.from), copy.from_pitch, copy.to, copy.to_pitch, copy.row_bytes, copy.rows};
}

}  // namespace

Transfers::Transfers(const Entry& entry, const Call& call) {
    const bool ignores_c = call.beta.data && api::read_value(call.beta.data, element_type(call.beta.type)) == c64{};
    Array Call::* const triangle = entry.shape == Shape::beside ? &Call::a : &Call::c;
    for (const Argument& argument : entry.function.arguments) {
        if (argument.field != Field::data || argument.place != Place::array) continue;
        Operand operand{argument.array,
                        call.*argument.array,
                        extent_of(entry, call, argument.array),
                        argument.array == triangle && entry.function.has(Field::uplo) ? call.uplo : rocblas_fill_full,
                        argument.access != Access::out && !(argument.array == &Call::c && ignores_c),
                        argument.access != Access::in};
        // The fastest kernels want every column on 16 bytes.
        operand.device_ld = round_up(operand.extent.rows, 16 / operand.element_bytes());
        operand.device_offset = device_bytes;
        device_bytes += round_up(operand.device_ld * operand.extent.cols * operand.element_bytes(), 256);
        operands.push_back(operand);
    }
}

bool Transfers::are_all_given() const {
    return std::ranges::all_of(operands, [](const Operand& operand) { return operand.host.data != nullptr; });
}

double Transfers::bytes_moved() const {
    double bytes = 0;
    for (const Operand& operand : operands) {
        const auto [rows, cols] = operand.extent;
        const double mean_rows = operand.fill == rocblas_fill_full ? rows : (rows + min(rows, panel_width)) / 2.0;
        bytes += (operand.is_read + operand.is_written) * mean_rows * cols * operand.element_bytes();
    }
    return bytes;
}

// On a stream of its own it neither waits for the program's work on the GPU nor delays it.
Gpu::Gpu(Device& device) : device_(device), handle_(make_handle(device)) {
    handle_->context.stream = device.create_stream();
}

bool Gpu::run(const Entry& entry, const Call& call, const Transfers& transfers) {
    if (has_failed_ || !reserve(transfers.device_bytes)) return false;
    has_failed_ = !compute(entry, call, transfers);
    if (has_failed_) {
        warn(fmt::format("{} has failed, so the host computes from here on", device_.info().id));
    } else {
        for (const Operand& operand : transfers.operands) {
            if (operand.is_written) download(operand);
        }
    }
    if (has_failed_ || buffer_bytes_ > most_bytes_kept) release();
    return !has_failed_;
}

bool Gpu::reserve(i64 bytes) {
    if (bytes <= buffer_bytes_) return true;
    release();
    try {
        buffer_ = static_cast<char*>(device_.allocate(bytes));
    } catch (const Error&) {
        return false;
    }
    buffer_bytes_ = bytes;
    return true;
}

// Waits, so that a failure is known before the caller's output is touched.
bool Gpu::compute(const Entry& entry, Call call, const Transfers& transfers) {
    return guarded(entry.fortran_name, [&] {
               for (const Operand& operand : transfers.operands) {
                   if (operand.is_read) upload(operand);
                   (call.*operand.array).data = buffer_ + operand.device_offset;
                   (call.*operand.array).ld = operand.device_ld;
               }
               const rocblas_status status = dispatch(handle_.get(), entry.function, entry.routine, call);
               device_.synchronize(handle_->context.stream);
               return status;
           }) == rocblas_status_success;
}

void Gpu::upload(const Operand& operand) {
    const auto send = [&](const Block& block) {
        device_.copy(to_device(operand, block, buffer_), handle_->context.stream);
    };
    if (operand.fill == rocblas_fill_full) return send({0, 0, operand.extent.rows, operand.extent.cols});
    for_each_panel(operand, [&](const Block& diagonal, const Block& rest) {
        send({min(diagonal.row, rest.row), diagonal.col, diagonal.rows + rest.rows, diagonal.cols});
    });
}

// The other triangle is not ours to write, not even with its old values: another thread may be working on it.
void Gpu::download(const Operand& operand) {
    const Stream stream = handle_->context.stream;
    const auto from_device = [&](const Block& block) { return reversed(to_device(operand, block, buffer_)); };
    if (operand.fill == rocblas_fill_full) {
        device_.copy(from_device({0, 0, operand.extent.rows, operand.extent.cols}), stream);
        return device_.synchronize(stream);
    }
    const i64 size = operand.element_bytes(), widest = min(panel_width, operand.extent.rows);
    std::vector<char> square(widest * widest * size);
    for_each_panel(operand, [&](const Block& diagonal, const Block& rest) {
        if (rest.rows > 0) device_.copy(from_device(rest), stream);
        const Copy direct = from_device(diagonal);
        device_.copy({square.data(), direct.row_bytes, direct.from, direct.from_pitch, direct.row_bytes, direct.rows},
                     stream);
        device_.synchronize(stream);
        for (i64 col = 0; col < diagonal.cols; ++col) {
            const bool is_upper = operand.fill == rocblas_fill_upper;
            const i64 first = is_upper ? 0 : col, end = is_upper ? col + 1 : diagonal.rows;
            std::memcpy(static_cast<char*>(direct.to) + col * direct.to_pitch + first * size,
                        &square[col * direct.row_bytes + first * size], (end - first) * size);
        }
    });
}

void Gpu::release() {
    if (buffer_) device_.release(buffer_);
    buffer_ = nullptr;
    buffer_bytes_ = 0;
}

}  // namespace anyblas::netlib
