#!/usr/bin/env bash
# Draws the CSV of `anyblas-bench --peer --csv-output` as an SVG: a dot for each call and a bar for each class.
# Usage: plot-race.sh RACE.csv >RACE.svg
set -euo pipefail
if [[ $# -ne 1 || ! -r $1 ]]; then
    echo "usage: plot-race.sh RACE.csv >RACE.svg" >&2
    exit 2
fi

tr '\r' '\n' <"$1" | LC_ALL=C awk '
function refuse(cause) {
    print "plot-race.sh: " cause >"/dev/stderr"
    has_failed = 1
    exit 1
}
# The bench puts an apostrophe before text that a spreadsheet would take for a formula.
function split_cells(line, cells,    count, i, letter, is_quoted) {
    split("", cells)
    count = 1
    for (i = 1; i <= length(line); ++i) {
        letter = substr(line, i, 1)
        if (letter == "\"" && is_quoted && substr(line, i + 1, 1) == "\"") cells[count] = cells[count] substr(line, ++i, 1)
        else if (letter == "\"") is_quoted = !is_quoted
        else if (letter == "," && !is_quoted) ++count
        else cells[count] = cells[count] letter
    }
    for (i in cells) if (cells[i] ~ /^\047[-=+@]/) cells[i] = substr(cells[i], 2)
    return count
}
function xml(text) {
    gsub(/&/, "\\&amp;", text); gsub(/</, "\\&lt;", text); gsub(/>/, "\\&gt;", text); gsub(/"/, "\\&quot;", text)
    gsub(/[\001-\037]/, " ", text)
    return text
}
function x_of(ratio) {
    ratio = ratio < lowest ? lowest : ratio > highest ? highest : ratio
    return left + (right - left) * log(ratio / lowest) / log(highest / lowest)
}
function label(x, y, anchor, style, text) {
    printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"%s>%s</text>\n", x, y, anchor, style, xml(text)
}

BEGIN { lowest = 0.5; highest = 8; counted_at_most = 4; left = 120; right = 690; top = 84; row_height = 28 }
{ sub(/^\357\273\277/, "") }
/^[ \t,]*$/ || /^#/ { next }
!has_heading {
    for (i = split_cells($0, cells); i > 0; --i) column[cells[i]] = i
    for (i = split("peer device ratio call class", names); i > 0; --i) {
        if (!(names[i] in column)) refuse("there is no column " names[i] "; the file must come from anyblas-bench --csv-output")
    }
    has_heading = 1
    next
}
{
    split_cells($0, cells)
    name = cells[column["class"]]
    ratio = cells[column["ratio"]]
    if (ratio !~ /^[0-9]+\.?[0-9]*$/) refuse("the ratio of row " calls + 1 " is \047" ratio "\047, not a number")
    ratio += 0
    if (!(name in row_of)) class_name[row_of[name] = ++rows] = name
    row = call_row[++calls] = row_of[name]
    call_ratio[calls] = ratio
    call_name[calls] = cells[column["call"]]
    call_place[calls] = members[row]++
    if (ratio == 0) has_forfeit[row] = 1
    else log_sum[row] += log(ratio > counted_at_most ? counted_at_most : ratio)
    while (ratio > 0 && ratio < lowest && lowest > 0.125) lowest /= 2
    device = cells[column["device"]]
    peer = cells[column["peer"]]
    sub(/.*\//, "", peer)
}
END {
    if (has_failed) exit 1
    if (calls == 0) refuse("the file has no calls")
    bottom = top + rows * row_height
    muted = " fill=\"#59636e\""
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 780 %d\" width=\"780\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n", bottom + 52
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    title = "anyBLAS against " peer " on " device
    label(16, 28, "start", " font-size=\"" (length(title) > 72 ? 13 : 16) "\" font-weight=\"bold\"", title)
    label(16, 48, "start", muted, "A dot is a call. A bar ends at the geometric mean of its class, in which a call counts as " counted_at_most " at most.")
    label(764, top - 8, "end", muted, "mean")
    for (tick = lowest; tick <= highest; tick *= 2) {
        printf "<path d=\"M%.1f %dV%d\" stroke=\"%s\"/>\n", x_of(tick), top, bottom, tick == 1 ? "#1f2328" : "#d1d9e0"
        label(x_of(tick), bottom + 18, "middle", muted, tick (tick == highest ? " or more" : ""))
    }
    label((left + right) / 2, bottom + 40, "middle", muted, "Speed as a ratio to the peer in the same run; above 1, anyBLAS is faster")
    for (row = 1; row <= rows; ++row) {
        y = top + (row - 0.5) * row_height
        mean = has_forfeit[row] ? 0 : exp(log_sum[row] / members[row])
        printf "<path d=\"M%.1f %.1fH%.1f\" stroke=\"%s\" stroke-opacity=\"0.25\" stroke-width=\"18\"/>\n", x_of(1), y, x_of(mean), (mean < 1 ? "#bc4c00" : "#0969da")
        label(left - 12, y + 4, "end", "", class_name[row] == "" ? "all" : class_name[row])
        label(764, y + 4, "end", " font-weight=\"bold\"", sprintf("%.2f", mean))
    }
    for (call = 1; call <= calls; ++call) {
        ratio = call_ratio[call]
        printf "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\" fill-opacity=\"0.8\"><title>%s: %.2f</title></circle>\n",
            x_of(ratio), top + (call_row[call] - 0.5) * row_height + (call_place[call] + 1) % 3 * 4 - 4,
            (ratio < 1 ? "#bc4c00" : "#0969da"), xml(call_name[call]), ratio
    }
    print "</svg>"
}'
