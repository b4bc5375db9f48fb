#!/bin/sh
# Builds, runs, tests and installs Headroom, first installing the Debian packages that are missing.
set -eu

usage() {
    cat <<'END'
Usage: ./build.sh COMMAND

  run [TRACE]        build, then open the sample (or TRACE) in the window;
                     with no display, convert it and print the summary
  test               build and run all tests
  build              only build, into build/
  install [PREFIX]   build and install; the default is ~/.local
  bench              build and run the benchmark
  deb                build a Debian package of the last commit, into build-deb/
  packages GROUP...  only install packages: build, run, test, lint, bench, fuzz or deb
END
}

packages_of() {
    case $1 in
    build) echo gcc libc6-dev meson ninja-build pkgconf gettext libglib2.0-dev libgtk-3-dev \
        libxml2-dev libxml2-utils libjson-glib-dev libisal-dev \
        libgtksourceview-4-dev libelf-dev libhwloc-dev g++ ;;
    run) echo adwaita-icon-theme librsvg2-common shared-mime-info fonts-dejavu-core graphviz \
        linux-perf binutils ;;
    test) echo python3 python3-gi python3-pyatspi gir1.2-gtk-3.0 xvfb xauth xdotool dbus \
        at-spi2-core desktop-file-utils appstream chromium poppler-utils locales man-db \
        imagemagick ;;
    lint) echo git clang-format clang-tidy shellcheck flake8 mypy eslint node-typescript ;;
    bench) echo python3 isal time xvfb xdotool ;;
    fuzz) echo clang libclang-rt-dev ;;
    deb) echo debhelper dpkg-dev fakeroot git python3 ;;
    *) echo "There is no package group called $1." >&2 && return 2 ;;
    esac
}

install_packages() {
    # Elsewhere than on Debian and its kin, meson names what is missing.
    command -v apt-get >/dev/null || return 0

    for group in "$@"; do
        wanted=$(packages_of "$group")
        for package in $wanted; do
            dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
                missing="$missing $package"
        done
    done
    [ -n "$missing" ] || return 0

    echo "Installing:$missing"
    as_root=
    [ "$(id -u)" -eq 0 ] || as_root=sudo
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # the list is split on purpose
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

# build FOLDER [MESON-OPTION...]
build() {
    folder=$1
    shift
    if [ -f "$folder/build.ninja" ]; then
        # Packages that were just installed can bring more tests.
        [ -z "$missing$*" ] || meson setup --reconfigure "$folder" "$root" "$@"
    else
        meson setup "$folder" "$root" "$@"
    fi
    # shellcheck disable=SC2086 # no targets means all
    ninja -C "$folder" $targets
}

run() {
    programs=$root/build/src
    if [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
        [ $# -gt 0 ] || set -- --sample
        exec "$programs/headroom" "$@"
    fi
    if [ $# -eq 0 ]; then
        "$programs/headroom-cli" sample "$root/build/sample"
        set -- "$root/build/sample"
    fi
    "$programs/headroom-cli" convert "$@"
}

deb() {
    tree=$root/build-deb/headroom
    rm -rf "$tree"
    mkdir -p "$tree"
    git -C "$root" archive HEAD | tar -x -C "$tree"
    cp -r "$tree/data/debian" "$tree/debian"
    cp "$tree/LICENSE" "$tree/debian/copyright"
    (cd "$tree" && DEB_BUILD_OPTIONS="nocheck parallel=$(nproc)" dpkg-buildpackage -b --no-sign)
    rm -rf "$tree"
    ls "$root"/build-deb/headroom_*.deb
}

root=$(cd "$(dirname "$0")" && pwd)
missing=
targets=
command=${1:-}
[ $# -eq 0 ] || shift

case $command in
run)
    install_packages build run
    targets="src/headroom src/headroom-cli src/mess-prv src/profet"
    build "$root/build"
    run "$@"
    ;;
test)
    install_packages build run test
    build "$root/build"
    meson test -C "$root/build" --print-errorlogs "$@"
    ;;
build)
    install_packages build run
    build "$root/build"
    ;;
install)
    install_packages build run
    build "$root/build" --prefix "$(realpath -m "${1:-$HOME/.local}")"
    meson install -C "$root/build"
    ;;
bench)
    install_packages build run bench
    build "$root/build"
    meson test -C "$root/build" --benchmark --verbose --test-args "$*"
    ;;
deb)
    install_packages build deb
    deb
    ;;
packages) install_packages "$@" ;;
help | -h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
