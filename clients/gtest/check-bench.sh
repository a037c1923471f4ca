#!/usr/bin/env bash
# anyblas-bench's output and exit codes, as a user's script sees them.
# Usage: check-bench.sh BENCH
set -uo pipefail
bench=$1
workloads=$(dirname "$0")/../workloads
export ANYBLAS_DEVICE=host
failed=0

# expect CODE PATTERN FLAGS...
expect() {
    local output code
    output=$("$bench" "${@:3}" 2>&1)
    code=$?
    if ((code != $1)) || ! grep -Eq -- "$2" <<<"$output"; then
        printf 'anyblas-bench %s\nexited with %s; expected %s and /%s/ in:\n%s\n' "${*:3}" "$code" "$1" "$2" "$output"
        failed=1
    fi
}

gemm=(-f gemm -r c -m 96 -n 40 -k 24 --transposeB T --alpha 1.5 --alphai -2 -v 1)
expect 0 '^transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,cold_iters,hot_iters,rocblas-Gflops,us,CPU-Gflops,CPU-us,norm_error_1,' "${gemm[@]}"
expect 0 '^N,T,96,40,24,\(1.5: -2\),128,\(0: 0\),128,128, 2, 10, [0-9]' "${gemm[@]}"
expect 0 '^rocblas-bench INFO: lda 3 ' -f gemm --lda 3
expect 1 'rocblas_status_invalid_size' -f gemm -m -1
expect 1 'rocblas_status_not_implemented' -f gemm_ex --a_type f64_r
expect 2 "no function 'gem'" -f gem
expect 2 'would take' -f gemm -m 2000000000 -n 2000000000
# Products of sines overflow f16, which the check must notice.
expect 1 'wrong result' -f gemm -r h -k 4000 --alpha 60000 --initialization trig_float -i 0 -j 0 -v 1
expect 0 '^small +1 +[0-9.]+ ' --replay - --peer --round-ms 1 -v 1 <<<$'# class small\n-f gemm -m 8'
expect 0 '^# class tiny' --replay "$workloads/gpu.txt" --draw 1 --list
expect 0 '^# class level3' --replay "$workloads/host.txt" --list
exit $failed
