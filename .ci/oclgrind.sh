#!/usr/bin/env bash
# oclgrind.sh BUILD: runs every kernel on Oclgrind's simulated GPU, which reports races and overruns.
# `./run oclgrind` prepares BUILD and calls this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=$1
export XDG_CACHE_HOME=$build/cache

# simulate NAME LOCAL_BYTES [faulty]. Oclgrind exits 0 whatever it finds, so its log decides.
# It cannot run what LLVM makes of `restrict` in an inlined function.
simulate() {
    local log=$build/oclgrind-$1.log status=0
    rm -f "$log"
    oclgrind --data-races --check-api --local-mem-size "$2" --max-errors 10 --log "$log" \
        --build-options '-DON_OCLGRIND -Drestrict=' "$build/tests/every_kernel" Oclgrind "${@:3}" || status=1
    [[ -e $log && ! -s $log ]] || { cat "$log"; status=1; }
    return "$status"
}

if report=$(simulate faulty 32768 faulty) || [[ $report != *'data race'* || $report != *'Invalid write'* ]]; then
    printf '%s\nOclgrind missed the faults of a kernel that has both\n' "$report" >&2
    exit 1
fi

# The kernels' shapes follow from local memory: the least that OpenCL allows, and an H100's.
status=0
simulate small 32768 &
simulate large 232448 || status=1
wait "$!" || status=1
exit "$status"
