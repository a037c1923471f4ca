#!/usr/bin/env bash
# Log, tune, run on the host, as a user does it; and stopping, resuming, the CSV, the report and the plot.
# Usage: check-host.sh BUILD_DIR PROGRAM
set -uo pipefail
bin=$1/bin program=$2 root=$(dirname "$0")/../../..
tune=$bin/anyblas-tune
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export ANYBLAS_DEVICE=host ANYBLAS_NUM_THREADS=1
# shellcheck source=clients/gtest/expect.sh
source "$root/clients/gtest/expect.sh"
sizes_in() { grep -c 'solution: ' "$1"; }

# Both logs go to stderr here, among the program's own output and the trace.
ROCBLAS_LAYER=7 "$program" >"$work/log" 2>&1
for kind in replay yaml; do
    expect 0 '^Measured 1 of 1 ' "$tune" "--$kind" "$work/log" -o "$work/$kind.yaml"
    ANYBLAS_TUNING=$work/$kind.yaml ROCBLAS_LAYER=8 expect 0 "^anyblas_kernel,gemm sss .*won at this size .*$kind.yaml" "$program"
done
tr '\n' '\r' <"$work/yaml.yaml" >"$work/cr.yaml"
ANYBLAS_TUNING=$work/cr.yaml ROCBLAS_LAYER=8 expect 0 'won at this size .*cr.yaml' "$program"
cp "$work/log" "$work/log.before"
ROCBLAS_LAYER=2 ROCBLAS_LOG_PATH=$work/log expect 0 '^Measured' "$tune" --replay "$work/log" --catalog-only
ROCBLAS_LAYER=2 ROCBLAS_LOG_PATH=$work/log expect 0 '^transA' "$bin/anyblas-bench" --replay "$work/log"
expect 0 '' cmp "$work/log" "$work/log.before"

# The products inside other routines are tuned, and a call that the library rejects is passed over.
printf -- '-f trsm -r d -m 200 -n 90 --lda 200 --ldb 200\n-f syrk -n 70 -k 50\n-f gemm -m -1\n' >"$work/inner"
expect 0 'inner:3: skipped' "$tune" --replay "$work/inner" --catalog-only -o "$work/inner.yaml"
ANYBLAS_TUNING=$work/inner.yaml ROCBLAS_LAYER=8 expect 0 'gemm ddd .*won at this size' "$bin/anyblas-bench" -f trsm -r d -m 200 -n 90 --lda 200 --ldb 200 -v 1
ANYBLAS_TUNING=$work/inner.yaml expect 0 'won at this size .* triangular' "$bin/anyblas-info" --explain -f syrk -n 70 -k 50
expect 0 '^ +[0-9.]+ us \(modelled [0-9.]+\)  gemm_host_.* split 1$' "$tune" --replay "$work/inner" --draw 1 --verbose
expect 0 '^Measured [0-9]+ of [0-9]{2,} .* the cost model alone, [0-9.]+%' "$tune" --budget 0.01 --operation gemm

# Stopped by a signal once it has saved something, it leaves a whole file, and goes on from there.
for m in {20..49}; do echo "-f gemm -m $m -n 8 -k 8"; done >"$work/many"
set -m # or a background job would ignore SIGINT
for signal in INT KILL; do
    mkdir "$work/$signal"
    many=("$tune" --replay "$work/many" --catalog-only -o "$work/$signal/tuned.yaml")
    "${many[@]}" >/dev/null &
    until [[ -e $work/$signal/tuned.yaml ]] || ! kill -0 $!; do sleep 0.01; done
    kill -$signal $!
    wait $! 2>/dev/null
    expect 0 '^13[07]$' echo $?
    expect 0 "^Resuming .* has $(sizes_in "$work/$signal/tuned.yaml") sizes" "${many[@]}"
    expect 0 '^30$' sizes_in "$work/$signal/tuned.yaml"
done
set +m
expect 1 'did not write it' "$tune" -o "$work/many"
sed 's/device: .*, date/device: another, date/' "$work/inner.yaml" >"$work/other.yaml"
expect 1 'for another device' "$tune" -o "$work/other.yaml"
expect 1 'cannot write' "$tune" -o "$work/missing/tuned.yaml"
expect 1 'the operations are gemm' "$tune" --operation gem

# The CSV is written, read back, and obeyed.
plain=(-f gemm -r s -m 96 -n 80 -k 64) strided=(-f gemm_strided_batched -r d -m 9 -n 8 -k 7 --batch_count 3)
printf '%s\n' "${plain[*]}" "${strided[*]}" | "$tune" --replay - --csv-output "$work/out.csv" >/dev/null
expect 0 '^N,N,96,80,1,64,1,0,128,128,128,f32_r,f32_r,f32_r,[0-9]+$' cat "$work/out.csv"
expect 0 '^transA,transB,M,N,batch_count,K,alpha,beta,lda,ldb,ldc,stride_a,stride_b,stride_c,input_type,' cat "$work/out.csv"
expect 0 '^N,N,9,8,3,7,1,0,128,128,128,16384,16384,16384,f64_r,' "$tune" --csv "$work/out.csv" --csv-output -
export ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH=$work/out.csv ROCBLAS_LAYER=8
index=$(tail -n 1 "$work/out.csv")
expect 0 ",${index##*,},the caller named its index" "$bin/anyblas-bench" "${strided[@]}" -v 1
expect 0 'cost model|won at' "$bin/anyblas-bench" "${plain[@]}" --lda 130
sed -i 's/,[0-9]*$/,999999999/' "$work/out.csv"
expect 0 'ignoring .*out.csv:2: solution index 999999999' "$bin/anyblas-bench" "${plain[@]}" -v 1
echo 'N,N,x,1,1,1,1,0,1,1,1,1,1,1,f32_r,f32_r,f32_r,1' >>"$work/out.csv"
expect 0 "ignoring ROCBLAS_TENSILE.*out.csv:6: M is 'x'" "$bin/anyblas-bench" "${plain[@]}" -v 1
unset ROCBLAS_TENSILE_GEMM_OVERRIDE_PATH ROCBLAS_LAYER

printf '%s\n' '# class =<a,"b">' "${plain[*]}" >"$work/race"
expect 0 'Wrote .*report.md' "$bin/anyblas-report" -o "$work/report" --replay "$work/race" --budget 0.1 \
    --tests '*blas1/quick_sdot:streams.*two_contexts'
expect 0 'PASSED  \] 1 test' cat "$work/report/report.md"
expect 1 '^0$' grep -c 'needs a cuda device' "$work/report/report.md"
expect 0 '^sizes:' cat "$work/report/measured.yaml"
expect 0 ">=&lt;a,&quot;b&quot;&gt;<" "$root/scripts/plot-race.sh" "$work/report/after.csv"
expect 1 'no tests ran' "$bin/anyblas-report" -o "$work/untested" --tests nothing
finish
