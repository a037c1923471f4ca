#!/usr/bin/env bash
# Runs netlib's own testers, as Debian's libblas-test ships them, on our libblas.so.3.
# Usage: check-netlib.sh LIBRARY_DIRECTORY TESTER_DIRECTORY LEVELS PRECISIONS, such as "1 2 3" "s d c z"
set -euo pipefail
export LC_ALL=C LD_LIBRARY_PATH=$1
testers=$2 levels=$3 precisions=$4
[[ -x $testers/xblat1s ]] || { echo "netlib's testers are not installed" && exit 1; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

libraries=$(ldd "$testers/xblat1s")
[[ $libraries == *"$1/libblas.so.3"* ]] || { echo "the testers load another BLAS: $libraries" && exit 1; }

passes=0
# The testers exit with 0 whatever they find, so their reports are read. Anything on stderr is a warning of ours.
# run TESTER INPUT REPORT PASSES_PER_ROUTINE
run() {
    "$testers/$1" <"$2" >stdout 2>stderr
    local found expected
    found=$(grep -cE 'PASSED|- PASS -' "$3" || true)
    if [[ $2 == /dev/null ]]; then
        expected=$(grep -c 'Test of subprogram' "$3")
    else
        expected=$(($4 * $(grep -c 'PUT F FOR NO TEST' "$2")))
    fi
    if ((found != expected)) || grep -E 'FAIL|FATAL|SUSPECT|\*\*\*' "$3" stdout || grep anyBLAS stderr; then
        cat "$3" stderr
        echo "$1: $found of $expected tests passed" && exit 1
    fi
    ((passes += found))
}

# Most of the testers' own sizes are so small that plain loops serve them. These reach the kernels too.
with_larger_sizes() { sed -E '/NUMBER OF VALUES OF N/{s/^[0-9]+/2/;n;s/^[0-9 ]+/17 31 /}' "$1" >larger.in; }

for p in $precisions; do
    for level in $levels; do
        if ((level == 1)); then
            run "xblat1$p" /dev/null stdout
            run "x${p}cblat1" /dev/null stdout
        else
            run "xblat$level$p" "$testers/${p}blat$level.in" "${p}blat$level.out" 2 # error exits, computation
            run "x${p}cblat$level" "$testers/${p}in$level" stdout 3                 # and a second layout
            with_larger_sizes "$testers/${p}in$level"
            run "x${p}cblat$level" larger.in stdout 3
        fi
    done
done
echo "$passes tests passed"

# Ours exports netlib's names, and beyond them only gemmtr, which netlib has from 3.12.1 on.
names() { nm -D --defined-only --format=just-symbols "$1/libblas.so.3" | grep -v gemmtr | sort; }
diff <(names "$testers") <(names "$1") || { echo "the exports differ from netlib's: < is missing, > is surplus" && exit 1; }
