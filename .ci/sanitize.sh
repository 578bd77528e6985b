#!/usr/bin/env bash
# sanitize.sh BUILD [OPTION...]: runs the tests of a build under ASan and UBSan; the options go to ctest.
# `./run sanitize` prepares BUILD and calls this.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$1
shift

# Reports go to files, so that one from a program that a test expected to fail is seen too.
rm -rf "$build/reports"
mkdir "$build/reports"
common="log_path='$build/reports/report':exitcode=99"
# Tests preload a driver, ask for more memory than there is, and use CUDA, which maps where ASan would guard.
export ASAN_OPTIONS=$common:verify_asan_link_order=0:allocator_may_return_null=1:protect_shadow_gap=0
# GCC 12's leak checker can crash on the thread-local storage of a driver that it watched being made.
ASAN_OPTIONS+=:intercept_tls_get_addr=0
export UBSAN_OPTIONS=$common:print_stacktrace=1
export LSAN_OPTIONS="suppressions='$root/.ci/leaks.supp':print_suppressions=0"
export G_SLICE=always-malloc
[[ $OSTYPE == darwin* ]] || export LD_PRELOAD=$build/tests/drivers/libkeep_loaded.so

status=0
ctest --test-dir "$build" --output-on-failure --no-tests=error "$@" || status=1
! grep -rhE -A 40 'ERROR: |runtime error: ' "$build/reports" || status=1
exit "$status"
