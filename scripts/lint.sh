#!/usr/bin/env bash
# Usage: scripts/lint.sh [-d] BUILD_DIR
# Runs clang-format, shellcheck and clang-tidy. BUILD_DIR is a finished clang build with tests; -d installs the linters.
set -euo pipefail

installs=false
if [[ ${1:-} == -d ]]; then
    installs=true
    shift
fi
build_dir=$(realpath "${1:?usage: scripts/lint.sh [-d] BUILD_DIR}")
cd "$(dirname "$0")/.."

# clang-tidy reads the build's precompiled headers, so it must be the same version.
version=$("$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build_dir/CMakeCache.txt")" -dumpversion | cut -d. -f1)
if $installs; then
    DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends \
        "clang-format-$version" "clang-tidy-$version" shellcheck git >/dev/null
fi

git ls-files -z '*.c' '*.h' '*.cpp' '*.hpp' '*.cu' | xargs -0 "clang-format-$version" --dry-run --Werror
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck -x

tidy() { xargs -r -d '\n' -n 1 -P "$(nproc)" "clang-tidy-$version" --quiet "$@"; }
git ls-files '*.c' '*.cpp' | while read -r file; do
    if grep -qF "/$file\"" "$build_dir/compile_commands.json"; then echo "$file"; fi
done | tidy -p "$build_dir"

# GPU kernels are in no compile command. They are checked as device code, all of a vendor's in one go.
tidy_kernels() {
    local source=$build_dir/lint_$1.cpp directory=$1
    shift
    {
        echo '#pragma clang force_cuda_host_device begin'
        (cd library/kernels && printf '#include "%s"\n' generic/*.hpp "$directory"/*.hpp)
        echo '#pragma clang force_cuda_host_device end'
    } >"$source"
    "clang-tidy-$version" --quiet --config-file=.clang-tidy "$source" -- --cuda-device-only -std=c++20 \
        -I "$PWD/library/kernels" "$@"
}
tidy_kernels amd -x hip --offload-arch=gfx942 -nogpulib -nogpuinc
tidy_kernels nvidia -x cuda --cuda-gpu-arch=sm_90a --cuda-feature=+ptx83 -nocudainc -nocudalib -Wno-unknown-cuda-version
echo "Lint passed."
