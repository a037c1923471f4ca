#!/usr/bin/env bash
# anyblas-bench's output and exit codes, as a user's script sees them.
# Usage: check-bench.sh BENCH
set -uo pipefail
bench=$1
workloads=$(dirname "$0")/../workloads
export ANYBLAS_DEVICE=host
# shellcheck source=clients/gtest/expect.sh
source "$(dirname "$0")/expect.sh"

gemm=(-f gemm -r c -m 96 -n 40 -k 24 --transposeB T --alpha 1.5 --alphai -2 -v 1)
expect 0 '^transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,cold_iters,hot_iters,rocblas-Gflops,us,CPU-Gflops,CPU-us,norm_error_1,' "$bench" "${gemm[@]}"
expect 0 '^N,T,96,40,24,\(1.5: -2\),128,\(0: 0\),128,128, 2, 10, [0-9]' "$bench" "${gemm[@]}"
expect 0 '^rocblas-bench INFO: lda 3 ' "$bench" -f gemm --lda 3
expect 1 'rocblas_status_invalid_size' "$bench" -f gemm -m -1
expect 1 'rocblas_status_not_implemented' "$bench" -f gemm_ex --a_type f64_r
expect 2 "no function 'gem'" "$bench" -f gem
expect 2 'would take' "$bench" -f gemm -m 2000000000 -n 2000000000
# Products of sines overflow f16, which the check must notice.
expect 1 'wrong result' "$bench" -f gemm -r h -k 4000 --alpha 60000 --initialization trig_float -i 0 -j 0 -v 1
expect 0 '^small +1 +[0-9.]+ ' "$bench" --replay - --peer --round-ms 1 -v 1 <<<$'# class small\n-f gemm -m 8'
expect 0 '^# class tiny' "$bench" --replay "$workloads/gpu.txt" --draw 1 --list
expect 0 '^# class level3' "$bench" --replay "$workloads/host.txt" --list
finish
