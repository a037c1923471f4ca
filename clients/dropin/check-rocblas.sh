#!/usr/bin/env bash
# A client that was linked with -z now against another librocblas runs on ours: in its place, and preloaded over it.
# Usage: check-rocblas.sh BUILD_DIRECTORY
set -uo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=clients/gtest/expect.sh
source "$here/../gtest/expect.sh"
build=$1 ours=$1/lib/anyblas/rocblas names=$here/../gtest/rocblas_functions.txt
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
export ANYBLAS_DEVICE=host

# The other library fails every call. Like the real one, it also has what rocSOLVER imports.
{ sed 's/.*/int &(void) { return 6; }/' "$names" && echo 'void rocblas_internal_gemm(void) {}'; } >other.c
echo 'void rocblas_internal_gemm(void); void solve(void) { rocblas_internal_gemm(); }' >solver.c
{ sed 's/.*/void &(void);/' "$names" && echo 'void (*const imports[])(void) = {' && sed 's/$/,/' "$names" && echo '0};'; } >imports.c
gcc -c -fPIC other.c solver.c imports.c "$here/rocblas_client.c" -I "$here/../../library/include" \
    -I "$build/library/interface/include" || exit

# The whole output: a warning would mean that the library has not found its catalogs.
runs_as() {
    local expected="1224 names, version $1.0.anyblas, atomics $2, product 7 10 15 22" output
    output=$(env "${@:3}" 2>&1)
    [[ $output == "$expected" ]] || { printf '%s\nprinted: %s\nnot:     %s\n' "${*:3}" "$output" "$expected" && failed=1; }
}

for release in "4 4.4 1" "5 5.2 0"; do
    read -r major version atomics <<<"$release"
    name=librocblas.so.$major other=$work/other$major
    mkdir "$other" "links$major"
    gcc -shared other.o -Wl,-soname,"$name" -o "$other/$name"
    gcc -shared solver.o "$other/$name" -Wl,-z,now,-soname,libsolver.so -o "$other/libsolver.so"
    gcc rocblas_client.o imports.o "$other/$name" -Wl,-z,now,--enable-new-dtags,-rpath,"$other" -o client
    gcc rocblas_client.o imports.o -Wl,--no-as-needed "$other/libsolver.so" "$other/$name" -Wl,-z,now,-rpath,"$other" -o solving_client
    ln -s "$ours/$name" "links$major"

    expect 0 "SONAME.*\[$name\]" readelf -d "$ours/$name"
    expect 1 'a call failed' ./client
    runs_as "$version" "$atomics" LD_LIBRARY_PATH="$ours" ./client
    runs_as "$version" "$atomics" LD_LIBRARY_PATH="links$major" ./client
    runs_as "$version" "$atomics" LD_PRELOAD="$ours/$name" ./client
    # Under its own name anyBLAS leaves the other library loaded, so that the solver finds its imports there.
    runs_as 4.4 1 LD_PRELOAD="$build/lib/libanyblas.so.0" ./solving_client
    expect 127 'undefined symbol: rocblas_internal_gemm' env LD_PRELOAD="$ours/$name" ./solving_client
done

expect 0 'rocblas-Gflops' env -C "$ours" ./rocblas-bench -f gemm -r f32_r -m 8 -n 8 -k 8
expect 0 . ls "$ours"/rocblas/library/TensileLibrary_lazy_gfx{803,1010,1031}.dat
expect 1 '^0$' grep -c rocblas_ <(nm -D "$build/lib/anyblas/netlib/libblas.so.3")
finish
