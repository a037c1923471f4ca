#include "text/gemm_csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "runtime/error.hpp"
#include "text/lines.hpp"
#include "text/spelling.hpp"

namespace anyblas {
namespace {

// In the order in which they are written.
constexpr Argument columns[] = {
    {"transA", Field::trans_a},
    {"transB", Field::trans_b},
    {"M", Field::m},
    {"N", Field::n},
    {"batch_count", Field::batch},
    {"K", Field::k},
    {"alpha", Field::data, &Call::alpha},
    {"beta", Field::data, &Call::beta},
    {"lda", Field::ld, &Call::a},
    {"ldb", Field::ld, &Call::b},
    {"ldc", Field::ld, &Call::c},
    {"stride_a", Field::stride, &Call::a},
    {"stride_b", Field::stride, &Call::b},
    {"stride_c", Field::stride, &Call::c},
    {"input_type", Field::type, &Call::a},
    {"output_type", Field::type, &Call::c},
    {"compute_type", Field::compute_type},
    {"solution_index", Field::solution_index},
};

using Cells = std::vector<std::string>;

// Cells past the first few hundred are no column of ours.
Cells split_cells(std::string_view line, char separator) {
    constexpr size_t most_cells = 256;
    Cells cells(1);
    bool is_quoted = false;
    for (const char letter : line) {
        if (letter == '"') {
            is_quoted = !is_quoted;
        } else if (letter != separator || is_quoted) {
            cells.back() += letter;
        } else if (cells.size() < most_cells) {
            cells.emplace_back();
        }
    }
    for (std::string& cell : cells) cell = std::string(trimmed(cell));
    return cells;
}

// "Batch Count" is batch_count.
std::string comparable(std::string_view name) {
    std::string letters = lower_case(name);
    std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '_'; });
    return letters;
}

class Reader {
public:
    explicit Reader(const std::string& path) : path_(path) {}

    std::vector<GemmRow> read() {
        for_each_line(path_, [&](std::string_view line, size_t number) {
            number_ = number;
            if (!trimmed(line).starts_with('#') && !read_heading(line)) read_row(line);
        });
        if (rows_.empty()) {
            throw Error(Failure::bad_file,
                        fmt::format("{} has no rows under a heading of transA,transB,M,N,...", path_));
        }
        return std::move(rows_);
    }

private:
    [[noreturn]] void reject(std::string_view cause) const { reject_line(path_, number_, cause); }

    bool read_heading(std::string_view line) {
        if (comparable(line).find("transa") == std::string::npos) return false;
        for (const char separator : {',', ';', '\t'}) {
            Cells names = split_cells(line, separator);
            std::ranges::transform(names, names.begin(), comparable);
            if (std::ranges::count(names, "transa") == 0 || names.size() == 1) continue;
            separator_ = separator;
            width_ = names.size();
            is_strided_ =
                std::ranges::any_of(names, [](const std::string& name) { return name.starts_with("stride"); });
            positions_.clear();
            for (const Argument& column : columns) {
                if (column.field == Field::stride && !is_strided_) continue;
                const auto count = std::ranges::count(names, comparable(column.name));
                if (count != 1)
                    reject(fmt::format("the column {} {}", column.name, count == 0 ? "is missing" : "appears twice"));
                positions_[&column] = std::ranges::find(names, comparable(column.name)) - names.begin();
            }
            return true;
        }
        return false;
    }

    // A line is taken for a row if a cell names a type. The rest are titles, or a program's other output.
    void read_row(std::string_view line) {
        const Cells cells = split_cells(line, separator_);
        const auto names_a_type = [](const std::string& cell) {
            return cell.size() > 1 && parse_type(lower_case(cell));
        };
        const bool has_row_shape = !positions_.empty() && cells.size() > positions_.at(&columns[0]) &&
                                   cells.size() > 2 && transpose_in(cells[positions_.at(&columns[0])]) != 0;
        if (!has_row_shape && std::ranges::none_of(cells, names_a_type)) return;
        if (positions_.empty()) reject("this row has no heading above it");
        const auto beyond = cells.begin() + static_cast<i64>(std::min(width_, cells.size()));
        if (std::any_of(beyond, cells.end(), [](const std::string& cell) { return !cell.empty(); })) {
            reject(fmt::format("the row has {} cells, but its heading has {}", cells.size(), width_));
        }
        if (rows_.size() == most_gemm_rows) reject(fmt::format("there are more than {} rows", most_gemm_rows));

        GemmRow row{.line = number_};
        Call& call = row.call;
        for (const auto& [column, position] : positions_) {
            read_cell(row, *column, position < cells.size() ? cells[position] : "");
        }
        call.form = is_strided_ ? Form::strided : call.batch > 1 ? Form::batched : Form::plain;
        call.b.type = call.a.type;
        call.d = call.c;
        rows_.push_back(row);
    }

    static int transpose_in(const std::string& cell) {
        const size_t index = cell.size() == 1 ? std::string_view("ntc").find(lower_case(cell)) : cell.npos;
        return index == cell.npos ? 0 : rocblas_operation_none + static_cast<int>(index);
    }

    void read_cell(GemmRow& row, const Argument& column, std::string cell) const {
        const std::string shown = excerpt(cell);
        const auto expect = [&](bool is_right, std::string_view what) {
            if (!is_right) reject(fmt::format("{} is '{}', but must be {}", column.name, shown, what));
        };
        if (is_enum(column)) {
            expect(transpose_in(cell) != 0, "N, T or C");
            return set(row.call, column, transpose_in(cell));
        }
        if (is_type(column)) {
            const std::optional<rocblas_datatype> type = parse_type(lower_case(cell));
            expect(type.has_value(), "a type such as f32_r");
            return set(row.call, column, type.value_or(rocblas_datatype_invalid));
        }
        const bool is_scale = column.field == Field::data;
        if (is_scale && separator_ != ',') std::ranges::replace(cell, ',', '.');
        double value = 0;
        const auto [end, error] =
            std::from_chars(cell.data() + cell.starts_with('+'), cell.data() + cell.size(), value);
        const bool is_number = error == std::errc{} && end == cell.data() + cell.size();
        if (is_scale) {
            expect(is_number, "a number");
            (column.array == &Call::alpha ? row.alpha : row.beta) = value;
            return;
        }
        // 2.000 may be two thousand.
        const size_t point = cell.find('.');
        const bool may_be_grouped = point != cell.npos && point + 4 == cell.size();
        const double limit = column.field == Field::solution_index ? 0x1p31 : 0x1p48;
        const bool may_be_negative = column.field == Field::solution_index || column.field == Field::stride;
        expect(is_number && !may_be_grouped && value == std::trunc(value) && std::abs(value) < limit &&
                   (value >= 0 || may_be_negative),
               "a whole number in range, without separators");
        set(row.call, column, static_cast<i64>(value));
    }

    const std::string& path_;
    size_t number_ = 0, width_ = 0;
    char separator_ = ',';
    bool is_strided_ = false;
    std::map<const Argument*, size_t> positions_;
    std::vector<GemmRow> rows_;
};

template <class Text>
std::string line_of(bool is_strided, const Text& text_of) {
    std::string line;
    for (const Argument& column : columns) {
        if (is_strided || column.field != Field::stride) line += fmt::format("{},", text_of(column));
    }
    line.back() = '\n';
    return line;
}

}  // namespace

std::vector<GemmRow> read_gemm_csv(const std::string& path) { return Reader(path).read(); }

std::string gemm_csv(std::span<const GemmRow> rows) {
    std::string text;
    for (const bool is_strided : {false, true}) {
        std::string block;
        for (const GemmRow& row : rows) {
            if ((row.call.form == Form::strided) != is_strided) continue;
            block += line_of(is_strided, [&](const Argument& column) {
                if (column.field != Field::data) return argument_text(row.call, column);
                return fmt::format("{}", column.array == &Call::alpha ? row.alpha : row.beta);
            });
        }
        if (block.empty()) continue;
        text += (text.empty() ? "" : "\n") + line_of(is_strided, [](const Argument& column) { return column.name; });
        text += block;
    }
    return text;
}

}  // namespace anyblas
