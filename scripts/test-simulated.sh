#!/usr/bin/env bash
# Runs every GEMM solution of AMD targets on the simulator: by default, of one target for each set of solutions.
# Usage: test-simulated.sh BUILD_DIRECTORY [TARGET...]. GTEST_FILTER chooses other tests.
set -euo pipefail

build=${1:?usage: test-simulated.sh BUILD_DIRECTORY [TARGET...]}
shift
[[ $# -gt 0 ]] || set -- gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1201 gfx1250
export GTEST_FILTER=${GTEST_FILTER:-*gemm_solutions*quick*}

failed=()
for target in "$@"; do
    echo "== $target"
    ANYBLAS_DEVICE=sim:$target "$build/bin/anyblas-test" --gtest_brief=1 || failed+=("$target")
done
[[ ${#failed[@]} -eq 0 ]] || { echo "Failed on ${failed[*]}" && exit 1; }
