#!/usr/bin/env bash
# Builds with a sanitizer, in build/address or build/thread, and runs the tests that it can judge. Needs clang.
# Usage: test-sanitized.sh address|thread [CMAKE_OPTION...]
#   address  AddressSanitizer and UBSan: the host and simulator suites, files, faults, and the fuzzers' seeds
#   thread   ThreadSanitizer: threads that race from the first call, on the host and on the HIP stand-in
# GTEST_FILTER and SIMULATOR_FILTER choose the host's and the simulator's tests; by default all but `stress`.
set -euo pipefail
cd "$(dirname "$0")/.."

kind=${1:-}
case $kind in
    address)
        level=-O1 flags="-fsanitize=address,undefined -fno-sanitize-recover=all"
        targets=(anyblas-test anyblas-fuzz-{catalog,logic,log})
        ;;
    thread) level=-O0 flags=-fsanitize=thread targets=() ;;
    *) echo "usage: test-sanitized.sh address|thread [CMAKE_OPTION...]" >&2 && exit 2 ;;
esac
shift
build=build/$kind
host_filter=${GTEST_FILTER:--*stress*}
unset GTEST_FILTER

compiler=${CXX:-$(compgen -c clang++ | grep -E '^clang\+\+(-[0-9]+)?$' | sort -V | tail -n 1)}
CXX=$compiler CC=${CC:-${compiler/++/}} cmake -S . -B "$build" -G Ninja -DANYBLAS_BUILD_TESTS=ON -DANYBLAS_TARGETS=none \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="$level -gline-tables-only" -DCMAKE_CXX_FLAGS="$flags" "$@"
cmake --build "$build" --target anyblas-process-test anyblas-hip-test "${targets[@]}"
ctest --test-dir "$build" -R hip-stand-in-catalogs --output-on-failure

run() { "$build/bin/$1" --gtest_brief=1 --gtest_filter="$2" "${@:3}"; }
if [[ $kind == thread ]]; then
    run anyblas-process-test 'threads.*'
    run anyblas-hip-test 'hip.threads_*' 7 0
    exit
fi

export UBSAN_OPTIONS=print_stacktrace=1
ANYBLAS_DEVICE=sim:gfx942 run anyblas-test "${SIMULATOR_FILTER:--*stress*}" &
simulator=$!
trap 'kill $simulator 2>/dev/null || true' EXIT
ANYBLAS_DEVICE=host run anyblas-test "$host_filter"
# These two replace operator new, and measure time and memory.
run anyblas-process-test '-out_of_memory.*:limits.*'
run anyblas-hip-test '*' 7 0
scripts/fuzz.sh 5
wait $simulator
