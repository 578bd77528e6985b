#!/usr/bin/env bash
# fuzz.sh BUILD [OPTION...]: runs every libFuzzer target, side by side. `./run fuzz` prepares BUILD and calls this.
# With no options for libFuzzer, each tries a fixed number of inputs from a fixed seed.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$1
shift
(($#)) || set -- -seed=1 -runs=20000

fuzz() {
    local name=$1 work=$build/fuzz/$1 seeds=("$root/scenes" "$root/tests/saved") TIMEFORMAT='%0U s user, %0S s system'
    shift
    [[ ! -d $root/tests/fuzz/seeds/$name ]] || seeds+=("$root/tests/fuzz/seeds/$name")
    rm -rf "$work/corpus"
    mkdir -p "$work/corpus"
    cd "$work"
    if { time G_SLICE=always-malloc "$build/tests/fuzz_$name" -max_len=8192 -timeout=60 -print_final_stats=1 \
        -artifact_prefix="$work/" "$@" corpus "${seeds[@]}" </dev/null; } >log 2>&1; then
        echo "fuzz_$name: $(sed -n 's/^stat::number_of_executed_units: //p' log) inputs in $(tail -n 1 log)"
    else
        grep -v "^#[0-9]" log | tail -n 80
        echo "fuzz_$name FAILED; its log and the input are in $work"
        return 1
    fi
}

runs=()
for source in "$root"/tests/fuzz/fuzz_*.c; do
    name=$(basename "$source" .c)
    fuzz "${name#fuzz_}" "$@" &
    runs+=("$!")
done
status=0
for run in "${runs[@]}"; do
    wait "$run" || status=1
done
exit "$status"
