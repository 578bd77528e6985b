#!/usr/bin/env bash
# test_layers.sh COMPILER: .ci/layers passes a small sound tree, and names each kind of breach made in it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
compiler=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

compile() { "$compiler" -c "$1" -o "build/CMakeFiles/library.dir/$1.o"; }

new_tree() {
    rm -rf .ci docs build host bench kernels tests
    mkdir -p .ci docs build/CMakeFiles/library.dir/host/sea host/{sea,scene,cli,device} bench kernels/sea tests
    cp "$root/.ci/layers" .ci/
    cp "$root/docs/layout.md" docs/
    touch host/cli/command.h host/scene/scene.h
    echo '#include "scene/scene.h"' >host/sea/state.h
    echo 'const char *maker = "NVIDIA";' >host/device/vendor.c
    echo 'void low(void); void high(void) { low(); }' >host/sea/high.c
    echo 'void low(void) {}' >host/sea/low.c
    compile host/sea/high.c
    compile host/sea/low.c
}

expect_breach() {
    local report
    if report=$(.ci/layers build 2>&1) || [[ $report != *"$1"* ]]; then
        printf 'layers did not say "%s", but:\n%s\n' "$1" "$report" >&2
        exit 1
    fi
    new_tree
}

new_tree
.ci/layers build

echo '#include "sea/state.h"' >host/scene/scene.h
expect_breach 'scene may not use sea'
echo '#include "cli/command.h"' >bench/run.c
expect_breach 'bench may not use cli'
echo '#include "scene/scene.h"' >kernels/sea/sea.h
expect_breach 'kernels may not use host'
echo 'void high(void); void low(void) { high(); }' >host/sea/low.c
compile host/sea/low.c
expect_breach 'host/sea/low.c is in a circle'
touch tests/test_{1..27}.c
expect_breach 'tests has 27 source files'
cp host/device/vendor.c host/sea/
expect_breach 'host/sea/vendor.c:1'
echo 'asm("sin.approx.f32 %0, %1;");' >kernels/sea/sea.h
expect_breach 'kernels/sea/sea.h:1'
echo '__asm__ volatile("bar.sync 0;");' >kernels/sea/sea.h
expect_breach 'kernels/sea/sea.h:1'
