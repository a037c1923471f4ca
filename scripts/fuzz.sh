#!/usr/bin/env bash
# Runs the libFuzzer targets that `test-sanitized.sh address` has built. Corpora and findings stay in build/address/fuzz.
# Usage: fuzz.sh SECONDS [catalog|logic|log]...
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:?usage: fuzz.sh SECONDS [catalog|logic|log]...}
shift
[[ $# -gt 0 ]] || set -- catalog logic log
build=build/address

for reader in "$@"; do
    case $reader in
        catalog) seeds=(clients/reliability/format-1 "$build/lib/anyblas/catalog") ;;
        logic) seeds=(clients/reliability/format-1 tuning_logic) ;;
        *) seeds=(clients/fuzz/logs) ;;
    esac
    corpus=$build/fuzz/$reader
    mkdir -p "$corpus"
    if ! "$build/bin/anyblas-fuzz-$reader" -max_total_time="$seconds" -max_len=2048 -timeout=10 -malloc_limit_mb=128 \
        -artifact_prefix="$corpus-" "$corpus" "${seeds[@]}" 2>"$corpus.log"; then
        tail -n 60 "$corpus.log"
        exit 1
    fi
    echo "$reader: $(grep DONE "$corpus.log")"
done
