#!/usr/bin/env bash
# Installs a build, moves the prefix, and uses it as a program outside the checkout would: through pkg-config and
# through find_package. Usage: test-install.sh BUILD_DIRECTORY
set -euo pipefail

build=$1
samples=$(cd "$(dirname "$0")/../clients/samples" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$build" --prefix "$work/installed" >/dev/null
mv "$work/installed" "$work/prefix"
PKG_CONFIG_PATH=$(dirname "$(find "$work/prefix" -name anyblas.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs anyblas)"

gcc -std=c99 -pedantic -Wall -Wextra -Werror "$samples/sgemm.c" "${flags[@]}" -o "$work/sgemm"
"$work/sgemm" 2>"$work/warnings" || { cat "$work/warnings" && exit 1; }
if grep . "$work/warnings"; then
    echo "The moved library did not run silently: does it find its catalogs?" && exit 1
fi

CC=gcc cmake -S "$samples" -B "$work/build" -Danyblas_DIR="$PKG_CONFIG_PATH/../cmake/anyblas" >/dev/null
cmake --build "$work/build" >/dev/null
"$work/build/sgemm"

if nm -D --defined-only --format=just-symbols "$PKG_CONFIG_PATH/../libanyblas.so" | grep -vE '^(rocblas|anyblas)_'; then
    echo "The library exports the names above, which are not its own." && exit 1
fi
