#!/usr/bin/env bash
# Uses an installed anyBLAS as programs outside the checkout would: through pkg-config, find_package(anyblas),
# find_package(rocblas) and -lblas. Usage: test-install.sh PREFIX
set -euo pipefail

prefix=$1
clients=$(cd "$(dirname "$0")/../clients" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$clients/samples" "$clients/dropin" .
unset CFLAGS CXXFLAGS FFLAGS LDFLAGS
export CC=gcc CXX=g++ FC=gfortran

fail() { echo "$*" && exit 1; }
run_silently() {
    "$@" 2>warnings || fail "$* failed: $(cat warnings)"
    [[ ! -s warnings ]] || fail "$*: does the library find its catalogs? $(cat warnings)"
}

PKG_CONFIG_PATH=$(dirname "$(find "$prefix"/lib* -maxdepth 3 -name anyblas.pc -print -quit)")
export PKG_CONFIG_PATH
libdir=$(dirname "$PKG_CONFIG_PATH")
read -ra flags <<<"$(pkg-config --cflags --libs anyblas)"
read -ra modules <<<"$(pkg-config --variable=fortran_modules anyblas)"

gcc -std=c99 -pedantic -Wall -Wextra -Werror samples/sgemm.c "${flags[@]}" -o sgemm
run_silently ./sgemm
ls "${modules[@]}" >/dev/null

cmake -S samples -B build -G Ninja -Danyblas_DIR="$libdir/cmake/anyblas" >/dev/null
cmake --build build >/dev/null
for sample in sgemm int8_batched_gemm solve; do run_silently "build/$sample"; done

gcc dropin/classic_bench.c -L "$libdir/anyblas/netlib" -lblas -Wl,-rpath,"$libdir/anyblas/netlib" -o classic
run_silently ./classic dgemm 50

# A project written for rocBLAS, which asks for the version in -DWANTED.
mkdir old
cat >old/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(old C)
find_package(anyblas REQUIRED)
find_package(rocblas ${WANTED})
if(rocblas_FOUND)
    add_executable(old old.c)
    target_link_libraries(old roc::rocblas)
endif()
END
cat >old/old.c <<'END'
#include <rocblas/rocblas.h>
#include <stdio.h>
int main(void) {
    char version[64];
    rocblas_initialize();
    return rocblas_get_version_string(version, sizeof version) || printf("%d %s", ROCBLAS_VERSION_MAJOR, version) < 0;
}
END
configure_old() { cmake -S old -B old/build -G Ninja -Danyblas_DIR="$libdir/cmake/anyblas" "$@" &>/dev/null; }
configure_old -DCMAKE_PREFIX_PATH="$prefix"
if grep '^rocblas_DIR.*/anyblas/' old/build/CMakeCache.txt; then
    fail "The installation would hide a real rocBLAS."
fi
for release in "/4 4.4" "4.2/4 4.4" "5.0/5 5.2"; do
    configure_old -Urocblas_DIR -Drocblas_ROOT="$libdir/anyblas/rocblas" -DWANTED="${release%/*}"
    cmake --build old/build >/dev/null
    [[ $(old/build/old 2>&1) == "${release#*/}.0.anyblas" ]] || fail "find_package(rocblas ${release%/*}): $(old/build/old 2>&1)"
done

if [[ -e $prefix/bin/anyblas-bench ]]; then
    run_silently "$libdir/anyblas/rocblas/rocblas-bench" -f gemm -r f32_r -m 8 -n 8 -k 8 -v 1 >/dev/null
fi
if nm -D --defined-only --format=just-symbols "$libdir/libanyblas.so" | grep -vE '^(rocblas|anyblas)_'; then
    fail "The library exports the names above, which are not its own."
fi
