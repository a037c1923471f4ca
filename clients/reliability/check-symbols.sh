#!/usr/bin/env bash
# Each library keeps its name and every symbol that a release has exported. Add to the lists; never take from them.
# Usage: check-symbols.sh LIBRARY_DIR
set -euo pipefail
export LC_ALL=C
here=$(dirname "$0") libraries=$1
failed=0

# holds LIBRARY LIST...
holds() {
    local library=$libraries/$1 missing
    missing=$(comm -23 <(sort "${@:2}") <(nm -D --defined-only --format=just-symbols "$library" | sort))
    [[ -z $missing ]] || { echo "$1 no longer exports: $missing" && failed=1; }
    grep -qF "soname: [${1##*/}]" <(readelf -d "$library") || { echo "$1 has another soname" && failed=1; }
}

for library in libanyblas.so.0 anyblas/rocblas/librocblas.so.{4,5}; do
    holds "$library" "$here/../gtest/rocblas_functions.txt" "$here/symbols/anyblas.txt"
done
holds anyblas/netlib/libblas.so.3 "$here/symbols/blas.txt"
exit $failed
