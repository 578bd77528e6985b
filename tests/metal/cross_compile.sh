#!/usr/bin/env bash
# cross_compile.sh [BUILD]: compiles and links the Metal back end for arm64 macOS with zig, which needs no SDK.
# BUILD is a finished build, by default build/. Exits 77 where zig is not installed.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${1:-$root/build}
out=$build/macos
command -v zig >/dev/null || { echo "zig is not installed; conda-forge has it" >&2; exit 77; }
mkdir -p "$out"

# This system's GLib lends its headers and the names that it exports. All else must be in macOS's libSystem.
read -ra glib_flags <<<"$(pkg-config --cflags-only-I glib-2.0)"
glib_names=$(nm -D --defined-only "$(pkg-config --variable=libdir glib-2.0)/libglib-2.0.so" | awk '{ printf "_%s, ", $3 }')
cat >"$out/libglib.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: '@rpath/libglib-2.0.0.dylib'
exports:
  - targets: [ arm64-macos ]
    symbols: [ ${glib_names%, } ]
...
END

zig cc -target aarch64-macos -std=gnu17 -O1 -Wall -Wextra -Wconversion -Werror -DTROCHOID_VERSION='"0"' \
    -I"$root" -I"$root/host" -I"$root/host/include" -I"$root/kernels" "${glib_flags[@]/#-I/-isystem}" \
    "$root"/host/{common,raster,raster/metal}/*.c "$build/embedded/embedded_kernels.c" \
    -shared -L"$out" -lglib -o "$out/libtrochoid_metal.dylib"
echo "Linked $out/libtrochoid_metal.dylib"
