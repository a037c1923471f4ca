#!/usr/bin/env bash
# anyblas-tune on a stand-in AMD card: compiled new tiles, their side catalog, a wrong kernel, and the race with rocBLAS.
# Usage: check-amd.sh BUILD_DIR CARD CATALOG_COMPILER_OPTIONS...
set -uo pipefail
bin=$1/bin card=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# shellcheck source=clients/gtest/expect.sh
source "$(dirname "$0")/../../gtest/expect.sh"

"$bin/anyblas-catalog-compiler" "${@:3}" --output "$work" --only map_sss_axpy gfx1030 || exit 1
export ANYBLAS_DEVICE=hip:0 ANYBLAS_CATALOG_DIR=$work
# shellcheck disable=SC2317 # expect calls it
on_card() { LD_PRELOAD=$card "$bin/anyblas-$1" "${@:2}"; }
axpy=(-f axpy -r s -n 9000)
echo "${axpy[*]}" >"$work/calls"
tune=(on_card tune --replay "$work/calls")

STAND_IN_BROKEN=map expect 1 'map_sss_axpy.* is wrong: y\(' "${tune[@]}" -o "$work/none.yaml"
expect 1 '' test -e "$work/none.yaml"
expect 0 'today.s choice, 3.00 times rocBLAS 4.9.stand-in' "${tune[@]}" --peer --catalog-only
expect 1 'is anyBLAS itself' "${tune[@]}" --peer-library "$(readlink -f "$1/lib/libanyblas.so")"
expect 0 '^ +3.000 ' on_card bench "${axpy[@]}" --peer -v 1

# A scalar on the card is not fetched for a log.
ROCBLAS_LAYER=3 expect 0 '^rocblas_saxpy,9000,0x' on_card bench "${axpy[@]}" --pointer_mode device -i 1 -j 0
ROCBLAS_LAYER=3 expect 0 ' -n 9000 --incx 1 --incy 1 --pointer_mode device$' on_card bench "${axpy[@]}" --pointer_mode device -i 1 -j 0

# The broken kernel is as fast as any.
STAND_IN_BROKEN=256_4_4 expect 0 'dropped a new tile: map_sss_axpy_256_4_4 ' "${tune[@]}" -o "$work/tuned.yaml"
expect 1 '' grep 256_4_4 "$work/tuned.yaml"
export ANYBLAS_TUNING=$work/tuned.yaml
expect 0 '^  from:   anyblas-tune' on_card info --explain "${axpy[@]}"
expect 0 '^  from:   tuning_logic' on_card info --explain -f axpy -n 900000
expect 0 '^ +6.000 ' on_card bench "${axpy[@]}" --peer -v 1
truncate -s 300 "$work/tuned.yaml.catalog"
expect 0 'cannot use .*tuned.yaml.catalog: .*the nearest solutions stand in' on_card bench "${axpy[@]}" -v 1
unset ANYBLAS_TUNING

# A product with one column runs as a gemv, whose kernels a GEMM's row cannot name.
"$bin/anyblas-catalog-compiler" "${@:3}" --output "$work" --only matvec_sss_N gfx1030 || exit 1
echo -f gemm -r s -m 100 -n 1 -k 600 >"$work/calls"
expect 0 '^N,N,100,1,1,600,.*,f32_r,0$' "${tune[@]}" --csv-output -
finish
