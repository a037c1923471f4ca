#!/usr/bin/env bash
# Compiles kernels for AMD GPUs and inspects the code. Every check fails if a GEMM kernel uses scratch memory.
set -euo pipefail

usage() {
    cat >&2 <<'END'
usage: check-amd-code.sh BUILD_DIRECTORY CHECK [TARGET...]
  instructions   the dot, MFMA and WMMA instructions and the fences are in the disassembly
  every-target   each target that the compiler knows compiles a GEMM
  gemm           all GEMM kernels compile for the targets; by default, one for each set of features
  whole          likewise all kernels, and the catalog is under 10 MB
The build must have its clients.
END
    exit 2
}

[[ $# -ge 2 && -f $1/CMakeCache.txt ]] || usage
build=$1 check=$2
shift 2
root=$(cd "$(dirname "$0")/.." && pwd)
setting() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
clang=$(setting ANYBLAS_CLANG)
cache=$(setting ANYBLAS_MODULE_CACHE)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failures=0

fail() {
    echo "FAILED: $*"
    failures=$((failures + 1))
}

# Compiles the target's kernels whose names contain the text.
compile() {
    local target=$1 text=$2
    "$build/bin/anyblas-catalog-compiler" --logic "$root/tuning_logic" --kernels "$root/library/kernels" \
        --clang "$clang" --cache "$cache" --output "$work" --report --only "$text" "$target" >"$work/report"
    if grep ' gemm' "$work/report" | grep -v 'stack=0$'; then fail "$target: these use scratch memory"; fi
}

# Each later argument is a pattern for the disassembly, which is one line with a ; after each instruction.
expect() {
    local target=$1 kernel=$2 pattern
    shift 2
    cache=$work/$target-$kernel compile "$target" "$kernel"
    "$("$clang" -print-prog-name=llvm-objdump)" -d "$work/$target-$kernel/$target"/*/code |
        sed -E 's| *//.*||; s/^\s+//' | tr '\n' ';' >"$work/code"
    for pattern in "$@"; do
        grep -qE "$pattern" "$work/code" || fail "$target $kernel lacks $pattern"
    done
    echo "$target $kernel"
}

check_instructions() {
    # Blocks hand over partial sums by a counter. Their stores must be done before they count, which on CDNA 2 and
    # RDNA is a wait and on CDNA 3 a write-back too. The last block must then empty the caches that could be stale.
    local near='([^;]*;){0,24}'
    local count="${near}global_atomic_add$near"
    local gcn="vmcnt\(0\)${count}buffer_wbinvl1"
    local cdna3="buffer_wbl2 sc1${count}buffer_inv sc1"
    local rdna="s_waitcnt_vscnt null, 0x0${count}buffer_gl1_inv"
    local rdna4="s_wait_storecnt[_a-z]* 0x0${count}global_inv scope:SCOPE_DEV"

    expect gfx900 gemm_packed_hhh_32_32 v_pk_fma_f16 "$gcn"
    expect gfx906 gemm_packed_hhs_32_32 v_dot2_f32_f16
    expect gfx906 gemm_packed_qii_32_32 v_dot4_i32_i8
    expect gfx1010 gemm_packed_hhh_32_32 v_pk_fma_f16 "$rdna" buffer_gl0_inv
    expect gfx1010 gemm_packed_qii_32_32 'v_m(ul|ad)_i32_i24'
    expect gfx1030 gemm_packed_hhs_32_32 v_dot2c_f32_f16 "$rdna"
    expect gfx1030 gemm_packed_qii_32_32 v_dot4c_i32_i8
    expect gfx1250 gemm_packed_qii_32_32 v_dot4_i32_iu8
    expect gfx908 gemm_matrix_bbs_32_32 v_mfma_f32_16x16x8bf16 "$gcn"
    expect gfx90a gemm_matrix_bbs_32_32 v_mfma_f32_16x16x16bf16_1k "$gcn"
    expect gfx90a gemm_matrix_qii_64_16 v_mfma_i32_16x16x16i8
    expect gfx90a gemm_matrix_ddd_32_32 v_mfma_f64_16x16x4f64
    expect gfx942 gemm_matrix_hhs_32_32 v_mfma_f32_16x16x16_f16 "$cdna3"
    expect gfx942 gemm_matrix_sss_32_32 v_mfma_f32_16x16x4_f32
    expect gfx942 gemm_matrix_qii_64_16 v_mfma_i32_16x16x32_i8
    expect gfx950 gemm_matrix_hhs_32_32 v_mfma_f32_16x16x32_f16 "$cdna3"
    expect gfx950 gemm_matrix_bbs_32_32 v_mfma_f32_16x16x32_bf16
    expect gfx950 gemm_matrix_qii_64_16 v_mfma_i32_16x16x64_i8
    expect gfx1100 gemm_matrix_hhs_32_32 v_wmma_f32_16x16x16_f16 "$rdna"
    expect gfx1100 gemm_matrix_qii_32_32 v_wmma_i32_16x16x16_iu8
    expect gfx1201 gemm_matrix_bbs_32_32 v_wmma_f32_16x16x16_bf16 "$rdna4"
    expect gfx1201 gemm_matrix_qii_32_32 v_wmma_i32_16x16x16_iu8
}

check_every_target() {
    local catalog
    for catalog in "$build"/lib/anyblas/simulated/gfx*.catalog; do
        compile "$(basename "$catalog" .catalog)" _hhs_32_32_
        cat "$work/report"
    done
}

check_catalogs() {
    local text=$1 target bytes
    shift
    [[ $# -gt 0 ]] || set -- gfx803 gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030 gfx1100 gfx1201 gfx1250
    for target in "$@"; do
        compile "$target" "$text"
        bytes=$(wc -c <"$work/$target.catalog")
        echo "$target: $(wc -l <"$work/report") kernels, $bytes bytes"
        [[ $bytes -lt 10000000 ]] || fail "$target: the catalog is too large"
    done
}

case $check in
    instructions) check_instructions ;;
    every-target) check_every_target ;;
    gemm) check_catalogs gemm_ "$@" ;;
    whole) check_catalogs "" "$@" ;;
    *) usage ;;
esac
[[ $failures -eq 0 ]]
