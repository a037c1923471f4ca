#!/usr/bin/env bash
# Builds the Fortran modules as standard Fortran 2008, compares every interface with the C header, and runs the tests.
# Usage: check-fortran.sh BUILD_DIRECTORY
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
build=$1 generated=$1/library/interface/include
modules=("$generated/rocblas/rocblas_module.f90" "$generated/anyblas/anyblas_module.f90")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

gfortran -std=f2008 -Wall -Wextra -Werror "${modules[@]}" "$here/fortran_test.f90" -L "$build/lib" -lanyblas \
    -Wl,-rpath,"$build/lib" -o fortran_test
./fortran_test

# A module that uses another repeats its functions, with warnings in the place of their kinds.
gfortran -fsyntax-only -fc-prototypes "${modules[@]}" | grep -E '\);$' | grep -v WARNING |
    sed -E 's/ (\*?)((roc|any)blas_\w+) \(/ \1fortran_\2 (/; s/_Bool/bool/' >fortran_prototypes.h
# Fortran cannot call the two variadic functions.
nm -D --defined-only --format=just-symbols "$build/lib/libanyblas.so" | grep -E '^(roc|any)blas_' |
    grep -vE '^anyblas_private_|^rocblas_(device_malloc_alloc|set_optimal_device_memory_size_impl)$' | sed 's/.*/SAME(&)/' >names.h
g++ -std=c++17 -fsyntax-only -fmax-errors=5 -I . -I "$generated" -I "$here/../../library/include" "$here/same_signatures.cpp"
echo "$(wc -l <names.h) interfaces agree with the header"
