#!/usr/bin/env bash
# Builds the committed source as others do, all in one build: a project fetches it from a git URL, and compiles it like a
# packager, with g++, Debug, hardening flags, lib64 and DESTDIR. Usage: test-source-build.sh [CMAKE_OPTION...]
set -euo pipefail

source_dir=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "$*" && exit 1; }

# The device compiler, with a record of what it is given.
clang=$(compgen -c clang++ | grep -E '^clang\+\+(-[0-9]+)?$' | sort -V | tail -n 1)
printf '#!/bin/sh\necho "$*" >>"%s"\nexec %s "$@"\n' "$work/device.log" "$clang" >device-clang
chmod +x device-clang

export CC=gcc CXX=g++ LDFLAGS='-Wl,-z,relro,-z,now,--as-needed,-Bsymbolic-functions'
export CXXFLAGS='-Og -D_FORTIFY_SOURCE=2 -D_GLIBCXX_ASSERTIONS -fstack-protector-strong -fstack-clash-protection -Wformat -Werror=format-security'
[[ $(uname -m) != x86_64 ]] || CXXFLAGS+=' -fcf-protection'
git clone -q "file://$source_dir" clone
cmake -S clone/clients/samples -B build -G Ninja -DANYBLAS_GIT_URL="file://$work/clone" \
    -DANYBLAS_GIT_TAG="$(git -C clone rev-parse HEAD)" -DANYBLAS_TARGETS=none -DANYBLAS_CLANG="$work/device-clang" \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_INSTALL_LIBDIR=lib64 "$@"
cmake --build build
for sample in sgemm int8_batched_gemm solve; do "build/$sample"; done

grep -q 'source\.cpp' device.log || fail "No kernel was compiled."
# Only the start of an argument counts: a module's folder ends in a hash, which may begin with "fcf".
if grep -E '(^| )-(D_FORTIFY|D_GLIBCXX|fstack|fcf|Og)' device.log; then fail "CXXFLAGS reached the device compiler."; fi

DESTDIR=$work/stage cmake --install build >/dev/null
rm -rf build
nm -D stage/usr/lib64/libanyblas.so | grep __stack_chk_fail >/dev/null || fail "CXXFLAGS did not reach the library."
clone/scripts/test-install.sh "$work/stage/usr"
# The testers replace xerbla, which -Bsymbolic-functions would prevent.
testers=/usr/lib/$(gcc -print-multiarch)/blas
[[ ! -x $testers/xblat1s ]] || clone/clients/dropin/check-netlib.sh "$work/stage/usr/lib64/anyblas/netlib" "$testers" "1 2 3" d
echo "The source build works."
