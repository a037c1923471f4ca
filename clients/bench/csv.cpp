#include "bench/csv.hpp"

#include <fmt/core.h>

#include <sstream>

#include "common/routines.hpp"

namespace anyblas::clients {
namespace {

struct Row {
    std::string names, values;

    void add(std::string_view name, std::string_view value) {
        const std::string_view comma = names.empty() ? "" : ",";
        names += fmt::format("{}{}", comma, name);
        values += fmt::format("{}{}", comma, value);
    }
    void add_measure(std::string_view name, double value) { add(name, fmt::format(" {:.6g}", value)); }
};

std::string flag_of_column(std::string column) {
    if (column.starts_with("trans")) return "transpose" + column.substr(column.size() - 1);
    for (char& letter : column) letter = static_cast<char>(std::tolower(letter));
    return column;
}

void add_scalar(Row& row, const Model& model, Slot slot) {
    const Use* use = model.find(slot);
    if (!use) return;
    const double re = use->value.real(), im = use->value.imag();
    row.add(slot_name(slot),
            is_complex(model.source.type(slot)) ? fmt::format("({:g}: {:g})", re, im) : fmt::format("{:g}", re));
}

// Adds nothing if the function has no such argument.
void add_argument(Row& row, const Case& test, const std::string& column) {
    for (const Argument& argument : test.function->arguments) {
        if (flag_name(*test.function, argument) != flag_of_column(column)) continue;
        const i64 value = get(test.call, argument);
        row.add(column, argument.field <= Field::diag ? std::string(1, enum_letter(value)) : std::to_string(value));
        if (argument.field == Field::ld) add_argument(row, test, fmt::format("stride_{}", slot_name(argument.array)));
    }
}

void add_types(Row& row, const Case& test) {
    for (const std::string_view column : {"a_type", "b_type", "c_type", "d_type"}) {
        i64 type = datatype(test.data_type());
        for (const Argument& argument : test.function->arguments) {
            if (flag_name(*test.function, argument) == column) type = get(test.call, argument);
        }
        row.add(column, type_name(static_cast<int>(type)));
    }
    row.add("compute_type", type_name(test.call.compute_type));
}

}  // namespace

void print_csv(const Model& model, const RunOptions& run, double microseconds, const Verdict* verdict) {
    const Case& test = model.source;
    Row row;
    if (run.log_function_name) row.add("function", test.function->bench);
    if (run.log_datatype) add_types(row, test);
    std::istringstream columns{std::string(test.routine().columns)};
    for (std::string column; std::getline(columns, column, ',');) {
        if (column == "alpha" || column == "beta") {
            add_scalar(row, model, column == "alpha" ? &Call::alpha : &Call::beta);
        } else if (column == "outofplace" || column == "algo") {
            row.add(column, column == "outofplace" && !test.in_place ? "1" : "0");
        } else {
            add_argument(row, test, column);
        }
    }
    if (test.call.form != Form::plain || test.function->has(Field::solution_index)) {
        row.add("batch_count", std::to_string(test.call.batch));
    }
    row.add("cold_iters", fmt::format(" {}", run.cold_iters));
    row.add("hot_iters", fmt::format(" {}", run.iters));
    const auto giga = [](double count, double time) { return time > 0 ? count / time / 1e3 : 0; };
    const double batch = static_cast<double>(test.call.batch);
    if (model.flops != 0) row.add_measure("rocblas-Gflops", giga(model.flops * batch, microseconds));
    if (model.elements != 0) {
        row.add_measure("rocblas-GB/s", giga(model.elements * size_of(test.data_type()) * batch, microseconds));
    }
    row.add_measure("us", microseconds);
    if (verdict) {
        row.add_measure("CPU-Gflops", giga(verdict->reference_flops, verdict->reference_microseconds));
        row.add_measure("CPU-us", verdict->reference_microseconds);
    }
    // rocblas-bench has one for each pointer mode.
    if (verdict && run.verify != 0) {
        for (const char* column : {"norm_error_1", "norm_error_2"}) row.add_measure(column, verdict->norm_error());
    }
    fmt::print("{}\n{}\n", row.names, row.values);
}

}  // namespace anyblas::clients
