#!/usr/bin/env bash
# anyblas-report: tests, tunes and times the selected device, and writes it all into one folder to send in.
set -euo pipefail

usage() {
    cat <<'EOF'
Usage: anyblas-report [options]

Tests the device that ANYBLAS_DEVICE selects, times it, tunes it and times it again. Run it again to resume.

  -o, --output DIR      where to write (default anyblas-report-ISA)
      --budget SECONDS  for the tuner (default 900)
      --tests FILTER    anyblas-test's filter (default all but *stress*)
      --replay FILE     the bench lines to time (default the workload that anyBLAS comes with)
  -h, --help
EOF
}

fail() {
    echo "anyblas-report: $*" >&2
    exit 1
}

bin=$(dirname "$(readlink -f "$0")")
folder='' workload='' budget=900 tests='-*stress*'
options=$(getopt -n anyblas-report -o o:h -l output:,budget:,tests:,replay:,help -- "$@") || fail "see --help"
eval "set -- $options"
while [[ $1 != -- ]]; do
    case $1 in
        -o | --output) folder=$2 && shift ;;
        --budget) budget=$2 && shift ;;
        --tests) tests=$2 && shift ;;
        --replay) workload=$2 && shift ;;
        -h | --help) usage && exit ;;
    esac
    shift
done
[[ $# -eq 1 ]] || fail "unexpected argument '$2'; see --help"
[[ $budget =~ ^[0-9]*\.?[0-9]+$ && $budget =~ [1-9] ]] || fail "--budget is '$budget', but must be a positive number"
[[ -x $bin/anyblas-test ]] || fail "anyblas-test was not built; ./install.sh -d --report builds it and runs this"

unset ANYBLAS_TUNING ROCBLAS_LAYER ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH
info=$("$bin/anyblas-info" 2>&1) || fail "$info"
isa=$(sed -nE 's/^device: .*\((.*)\)$/\1/p' <<<"$info")
if [[ -z $workload ]]; then
    workloads=$bin/@workloads_from_programs@
    [[ -d $workloads ]] || workloads=$bin/../share/anyblas/workloads
    if [[ $isa == cpu-* ]]; then workload=$workloads/host.txt; else workload=$workloads/gpu.txt; fi
fi
"$bin/anyblas-bench" --replay "$workload" --list >/dev/null
folder=$(realpath -m -- "${folder:-anyblas-report-$isa}")
mkdir -p "$folder"
echo "$info"

# step NAME COMMAND...: shows the output, and keeps it as NAME.txt.
failed=()
step() {
    echo "== $1"
    "${@:2}" 2>&1 | tee "$folder/$1.txt" || failed+=("$1")
}
# section TITLE: standard input as a code block.
section() { printf '\n## %s\n\n' "$1" && sed 's/^/    /'; }

# The ratios need the vendor's library; without one there are only times.
has_peer=false
if "$bin/anyblas-bench" -f axpy -n 8 --peer --round-ms 1 &>/dev/null; then has_peer=true; fi
bench() {
    local peer=()
    if $has_peer; then peer=(--peer --csv-output "$folder/$1.csv"); fi
    step "$1" "$bin/anyblas-bench" --replay "$workload" -t 1 --log_function_name "${peer[@]}"
}

trap 'fail "interrupted; the same command resumes the tuning"' INT
step tests "$bin/anyblas-test" --gtest_brief=1 --gtest_filter="$tests"
! grep -q '^\[=*\] 0 tests ' "$folder/tests.txt" || fail "no tests ran; check --tests"
bench before
step tuning "$bin/anyblas-tune" --budget "$budget" -o "$folder/measured.yaml"
ANYBLAS_TUNING=$folder/measured.yaml bench after

{
    echo "# anyBLAS on $isa"
    printf '\n%s, %s. Steps that failed: %s.\n' "$(date -u +%F)" "$(uname -srm)" "${failed[*]:-none}"
    section Devices <<<"$info"
    # Each skipped test prints two lines, which would crowd out the failures.
    sed '/: Skipped$/,+1d' "$folder/tests.txt" | tail -n 40 | section Tests
    { grep -E '^(Measured|For |anyblas-tune: )' "$folder/tuning.txt" || true; } | tail -n 40 | section Tuning
    for run in before after; do
        if $has_peer; then sed -nE '/^peer: /p; /^class +calls/,$p' "$folder/$run.txt"; else cat "$folder/$run.txt"; fi |
            section "Speed $run tuning"
    done
} >"$folder/report.md"
echo "Wrote $folder/report.md. To use the tuning, set ANYBLAS_TUNING to $folder/measured.yaml"
((${#failed[@]} == 0)) || fail "these steps failed, which makes the report all the more useful: ${failed[*]}"
