#!/usr/bin/env bash
# runtimes.sh BUILD [PART...]: puts the kernels through other OpenCL runtimes and other GPUs' compilers,
# and the host's code through Clang and the latest GLib.
# `./run runtimes` prepares BUILD and calls this. Each tool goes in a folder of its own, where no other
# program finds it. A part is skipped only if its tool cannot be installed.
# shellcheck disable=SC2317 # functions are called by the names of parts and makers
set -euo pipefail
build=$(cd "$1" && pwd)
shift
cd "$(dirname "${BASH_SOURCE[0]}")/.."
tools=$PWD/.conda-runtimes work=$build/runtimes
export XDG_CACHE_HOME=$work/cache
rm -rf "$XDG_CACHE_HOME" # the compilers are what is tested
all_parts=(intel pocl rusticl amd intel-gpu nvidia clang glib)

# from_conda NAME PACKAGE...
from_conda() {
    local conda
    [[ ! -e $tools/$1/installed ]] || return 0
    rm -rf "${tools:?}/$1"
    conda=$(command -v micromamba || command -v mamba || command -v conda) &&
        "$conda" create -q -y -p "$tools/$1" --override-channels -c conda-forge "${@:2}" >&2 &&
        touch "$tools/$1/installed"
}

# from_debian NAME PACKAGE: unpacks it, and what it needs that the machine lacks. Downloading needs no root.
from_debian() (
    [[ ! -e $tools/$1/installed ]] || exit 0
    command -v apt-get >/dev/null || exit
    mkdir -p "$tools/$1"/apt/{lists,archives}/partial
    cd "$tools/$1" || exit
    apt=(apt-get -qq -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt" -o Debug::NoLocking=1)
    "${apt[@]}" update >&2 || true # one dead source fails it
    "${apt[@]}" install -y --reinstall --download-only --no-install-recommends "$2" >&2 || exit
    for package in apt/archives/*.deb; do dpkg-deb --extract "$package" . || exit; done
    rm -rf apt
    touch installed
)

libraries_of() { echo "$tools/$1/usr/lib/$(uname -m)-linux-gnu"; }

# In this shell, the loader finds only that runtime.
use_runtime() {
    mkdir -p "$work/vendors-$part"
    echo "$1" >"$work/vendors-$part/only.icd"
    export OCL_ICD_VENDORS=$work/vendors-$part
}

# Draws frames by the OpenCL runtime, which bench checks against the oracle.
check_frames() {
    "$build/trochoid" bench "$@" --device opencl --min-time 0.001 --quiet -o - >/dev/null
}

check_runtime() {
    "$build/trochoid" selftest --device opencl
    check_frames ocean --waves 32,1024 --size 160x90
    check_frames pond --size 160x90
    check_frames open-sea --waves 72 --size 160x90
}

# The shapes of kernel that GPUs get, which follow from their local memory.
check_gpu_shapes() {
    for bytes; do
        echo "posing as a GPU with $bytes bytes of local memory"
        (
            export LD_PRELOAD=$build/tests/drivers/libfaulty_opencl.so TROCHOID_POSE=$bytes
            check_frames ocean --method march,grid --waves 8,128 --size 640x360
        )
    done
}

install_intel() { from_conda intel intel-opencl-rt; }
check_intel() {
    use_runtime "$(<"$tools/intel/etc/OpenCL/vendors/intel-ocl-cpu.icd")"
    export LD_LIBRARY_PATH=$tools/intel/lib
    check_runtime
    check_gpu_shapes 32768 65536
    LD_PRELOAD=$build/tests/drivers/libfaulty_opencl.so TROCHOID_POSE=65536 "$build/tests/test_slabs"
}

install_pocl() { from_conda pocl 'pocl-cpu>=7'; }
check_pocl() {
    use_runtime "$(<"$tools/pocl/etc/OpenCL/vendors/pocl.icd")"
    check_runtime
    check_gpu_shapes 49152 # PoCL 7.1 crashes on the larger shapes, which it never gets unless it poses
}

# It looks for libclc in /usr. This copy is made to look in usr/, under the folder that it is run in.
install_rusticl() {
    from_debian rusticl mesa-opencl-icd || return
    [[ ! -d $tools/rusticl/usr/lib/clc ]] ||
        sed -i --follow-symlinks 's|/usr/lib/clc/|usr//lib/clc/|g' "$(libraries_of rusticl)/libRusticlOpenCL.so.1"
}
check_rusticl() {
    cd "$tools/rusticl"
    use_runtime "$(libraries_of rusticl)/libRusticlOpenCL.so.1"
    LD_LIBRARY_PATH=$(libraries_of rusticl)
    export LD_LIBRARY_PATH RUSTICL_ENABLE=llvmpipe LP_CL=1
    # Its CPU always gets a GPU's shapes. It takes many minutes to compile `path`.
    timeout --kill-after 10 600 "$build/trochoid" selftest --device opencl --method march,walk,grid,textbook
}

# Each compile_MAKER TARGET FILE prints a log, from which its spills_MAKER takes the bytes or registers spilled.
compile_amd() {
    "$tools/clang/bin/clang" -x cl -cl-std=CL1.2 -cl-denorms-are-zero -O3 -target amdgcn-amd-amdhsa -mcpu="$1" \
        --rocm-device-lib-path="$tools/clang/lib/amdgcn/bitcode" -Rpass-analysis=kernel-resource-usage \
        -S -o /dev/null "$2"
}
spills_amd() { grep -oP 'VGPRs Spill: \K\d+'; }

compile_intel() {
    LD_LIBRARY_PATH=$(libraries_of intel-gpu) "$tools/intel-gpu/usr/bin/ocloc" compile -device "$1" -file "$2" \
        -options '-cl-std=CL1.2 -cl-denorms-are-zero' -out_dir "$2.$1" -output kernel
}
spills_intel() { grep -oiP 'spill\w* (around )?\K\d+' || echo 0; }

compile_nvidia() { LD_LIBRARY_PATH=$tools/nvrtc/lib "$build/tests/nvrtc_build" "$1" "$2"; }
spills_nvidia() { grep -oP '\d+(?= bytes spill stores)'; }

# compile_one MAKER TARGET FILE. Other kernels may spill, but none that `march` launches.
compile_one() {
    local log name spills
    name="$2 $(basename "$3" .cl)"
    log=$("compile_$1" "$2" "$3" 2>&1) && spills=$("spills_$1" <<<"$log" | sort -n | tail -n 1)
    [[ ${spills:-} ]] || { printf '%s\n%s FAILED to compile\n' "$log" "$name"; return 1; }
    ((spills > 0)) || return 0
    [[ ! $name =~ \ (sweep|walk|advance_waves|bake_[a-z]+|search_tiles|shade_tiles), ]] || { echo "$name FAILED: it spills $spills"; return 1; }
    echo "$name spills $spills"
}

# compile_all MAKER API TARGET:LOCAL_BYTES:GROUP...
compile_all() {
    local gpu target bytes group sources status=0
    export -f compile_one "compile_$1" "spills_$1" libraries_of
    export build tools
    for gpu in "${@:3}"; do
        IFS=: read -r target bytes group <<<"$gpu"
        sources=$work/sources/$target
        rm -rf "$sources"
        mkdir -p "$sources"
        LD_LIBRARY_PATH=$build/tests/drivers "$build/tests/every_kernel" cuda:0 "$2" "$bytes" "$group" "$sources" >/dev/null
        printf '%s\0' "$sources"/*.cl | xargs -0 -n 1 -P "$(nproc)" bash -c 'compile_one "$@"' - "$1" "$target" || status=1
        echo "$target: $(find "$sources" -maxdepth 1 -name '*.cl' | wc -l) kernels"
    done
    return "$status"
}

install_clang() { from_conda clang clang=19 clangxx=19 rocm-device-libs=6.4; }
install_amd() { install_clang; }
check_amd() { compile_all amd opencl gfx1030:65536:256 gfx1100:65536:256 gfx90a:65536:256; }

install_intel-gpu() { from_debian intel-gpu intel-opencl-icd; }
check_intel-gpu() { compile_all intel opencl tgllp:65536:512 dg2:65536:1024; }

# CUDA 13 has dropped Pascal.
install_nvidia() { from_conda nvrtc cuda-nvrtc=12.9; }
check_nvidia() {
    LD_LIBRARY_PATH=$tools/nvrtc/lib TROCHOID_TEST_VARIANTS=1 "$build/tests/test_nvrtc"
    compile_all nvidia cuda sm_61:49152:1024 sm_75:65536:1024 sm_86:101376:1024 sm_90:232448:1024 sm_120:101376:1024
}

# The host's code, against the machine's own libraries. Clang's warnings do not depend on optimizing.
check_clang() {
    local flags='--no-default-config --sysroot=/ --gcc-toolchain=/usr'
    cmake -S . -B "$work/clang" -GNinja -DTROCHOID_WERROR=ON -DTROCHOID_BUILD_TESTS=ON --log-level=WARNING \
        -DCMAKE_C_COMPILER="$tools/clang/bin/clang" -DCMAKE_CXX_COMPILER="$tools/clang/bin/clang++" \
        -DCMAKE_{C,CXX}_FLAGS="$flags" -DCMAKE_{C,CXX}_FLAGS_RELEASE=-O0
    cmake --build "$work/clang" -- -k 0 >"$work/clang.log" || { grep -v '^\[' "$work/clang.log"; return 1; }
}

# Homebrew and conda-forge have a later GLib than Debian, in which more functions are macros.
install_glib() { from_conda glib 'glib>=2.80'; }
check_glib() {
    cd "$build"
    export CPATH=$tools/glib/include/glib-2.0:$tools/glib/lib/glib-2.0/include
    ninja -t commands | sed -n 's/ -MD .* -c / -w -fsyntax-only /p' | grep glib-2.0 |
        xargs -d '\n' -n 1 -P "$(nproc)" sh -c
}

(($#)) || set -- "${all_parts[@]}"
summary=() failed=0
for part; do
    [[ " ${all_parts[*]} " == *" $part "* ]] || { echo "no part '$part'; choose from ${all_parts[*]}" >&2; exit 2; }
    echo "== $part"
    if ! "install_$part"; then
        summary+=("$part: skipped, as it could not be installed")
        continue
    fi
    started=$SECONDS
    # As a job, since a condition would turn off -e within it.
    "check_$part" &
    if wait "$!"; then result=passed; else result=FAILED failed=1; fi
    summary+=("$part: $result in $((SECONDS - started)) s")
done
printf '%s\n' "${summary[@]}"
exit "$failed"
