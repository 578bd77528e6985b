#!/usr/bin/env bash
# Packages the last commit, removes its checkout and build, and uses the packages; then builds it by FetchContent.
# For Debian, after `./run package`. It also needs git, man-db, zsh and fish, and installs nothing on the machine.
# shellcheck source-path=SCRIPTDIR source=checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/checks.sh"
export CMAKE_GENERATOR=Ninja

make_packages() {
    git init --quiet --bare --initial-branch main origin.git
    git -C "$root" push --quiet "$work/origin.git" HEAD:refs/heads/main
    git clone --quiet origin.git checkout
    checkout/run package
    mv checkout/build/packages .
    rm -rf checkout
}

field() { dpkg-deb --field packages/"$1"_*.deb "$2"; }

expect_field() {
    local word
    for word in "${@:3}"; do
        [[ $(field "$1" "$2") == *"$word"* ]] || fail "$2 of $1 lacks $word"
    done
}

check_debs() {
    expect_field trochoid Depends libglib2.0 libhwloc libsndfile libopencl
    expect_field trochoid Recommends pocl-opencl-icd ffmpeg gnuplot
    expect_field trochoid-view Depends "trochoid (=" libgtk-4 libsdl2
    [[ ! $(field trochoid Depends) =~ gtk|sdl|-dev ]] || fail "trochoid depends on $(field trochoid Depends)"
    apt-get install --simulate ./packages/*.deb >/dev/null
    dpkg-deb --extract packages/trochoid_*.deb deb
    check_picture deb/usr/bin/trochoid
    check_library "$work/deb/usr"
}

check_man_page() {
    man --warnings -l deb/usr/share/man/man1/trochoid.1.gz >page 2>warnings
    [[ ! -s warnings ]] || fail "man warns: $(cat warnings)"
    grep -q -- '--set KEY=VALUE' page || fail "the man page lacks --set"
}

# Zsh completes only at a terminal. This types a line and a tab into one, and prints what the line became.
zsh_completes() {
    # shellcheck disable=SC2016 # for zsh to expand
    timeout 60 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell "fpath=($0 \$fpath); autoload compinit; compinit -uD; trochoid() { print -r -- \$* >typed; exit }"
        zpty -w shell "trochoid $1"
        zpty -r shell >/dev/null; cat typed' "$work/deb/usr/share/zsh/vendor-completions" "$1"$'\t'
}

fish_completes() {
    # shellcheck disable=SC2016 # for fish to expand
    fish --no-config -c 'source $argv[1]; complete -C "trochoid $argv[2]"' \
        deb/usr/share/fish/vendor_completions.d/trochoid.fish "$1" | head -n 1 | cut -f 1
}

check_shells() {
    local typed wanted
    while IFS='|' read -r typed wanted; do
        [[ $(zsh_completes "$typed" </dev/null) == *"$wanted" ]] || fail "zsh does not complete '$typed'"
        [[ $(fish_completes "$typed" </dev/null) == "$wanted" ]] || fail "fish does not complete '$typed'"
    done <<'LINES'
rend|render
render gers|gerstner
render ocean --qui|--quiet
render ocean --set chop|choppy=
bench --method march,te|march,textbook
LINES
}

check_tarball() {
    mkdir "any folder"
    tar -xf packages/*.tar.gz -C "any folder" --strip-components 1
    check_picture "any folder/bin/trochoid"
    mv "any folder" tarball
    [[ -x tarball/bin/trochoid-view ]] || fail "the tarball lacks trochoid-view"
    check_library "$work/tarball"
}

check_subproject() {
    write_example parent
    echo 'enable_testing()' >>parent/CMakeLists.txt
    cmake -S parent -B parent/build -DTROCHOID_GIT="file://$work/origin.git" >/dev/null
    cmake --build parent/build >/dev/null
    check_example parent/build/buoy
    local cache=parent/build/CMakeCache.txt
    ! grep -iE '^[^/]*(benchmark|cairo|cmocka|csv|jansson|gtk)|^CMAKE_INSTALL_LIBDIR|^CPACK' "$cache" ||
        fail "it looks for or sets those"
    grep -qx 'CMAKE_BUILD_TYPE:STRING=' "$cache" || fail "it sets the parent's build type"
    [[ ! -e parent/build/compile_commands.json ]] || fail "it turns on compile_commands.json"
    ! ninja -C parent/build -t commands buoy | grep 'buoy\.c$' | grep -E ' -(W|f|std)' || fail "its flags reach the parent"
    ! ninja -C parent/build -t targets all | grep -E 'test_|trochoid_bench' || fail "it has more than the library"
    cmake --install parent/build --prefix "$work/nothing" >/dev/null
    [[ ! -e nothing ]] || fail "it installs files with its parent"
}

for step in make_packages check_debs check_man_page check_shells check_tarball check_subproject; do
    echo "$step"
    "$step"
done
echo "All passed."
