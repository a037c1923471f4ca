#!/usr/bin/env bash
# The library exports rocBLAS's functions and anyblas_* names, nothing else, and the test program calls each of them.
# Usage: check-exports.sh NM LIBRARY TEST_PROGRAM
set -euo pipefail
export LC_ALL=C
nm=$1 library=$2 program=$3

symbols() { "$nm" -D "$@" | awk '$(NF - 1) != "A" { sub(/@.*/, "", $NF); print $NF }' | sort -u; }

if ! symbols --defined-only "$library" | grep -v '^anyblas_' | diff "$(dirname "$0")/rocblas_functions.txt" -; then
    echo "the exports differ from rocblas_functions.txt: < is missing, > is surplus"
    exit 1
fi
unchecked=$(comm -23 <(symbols --defined-only "$library" | grep -v '^anyblas_private_') <(symbols --undefined-only "$program"))
if [[ -n $unchecked ]]; then
    echo "no test calls: $unchecked"
    exit 1
fi
