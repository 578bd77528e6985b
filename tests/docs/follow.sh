#!/usr/bin/env bash
# follow.sh COMMAND...: runs a page's commands in order in the current folder, and fails if any does.
set -uo pipefail
"$REPOSITORY/tests/docs/furnish.sh" || exit
export PATH=$PWD/bin:$PATH

status=0
for command; do
    if (eval "$command" >/dev/null </dev/null) 2>&1; then
        echo "ok: ${command:0:110}"
    else
        echo "FAILED: $command"
        status=1
    fi
done
exit "$status"
