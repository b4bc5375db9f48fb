#!/bin/sh
# Builds, runs, tests and installs Headroom, first installing what it needs from apt or conda-forge.
set -eu

usage() {
    cat <<'END'
Usage: ./build.sh COMMAND

  run [TRACE]        build, then open the sample (or TRACE) in the window;
                     with no display, convert it and print the summary
  test               build and run all tests
  build              only build, into build/
  install [PREFIX]   build and install; the default is ~/.local
      --conda        with a compiler and libraries from conda-forge; needs no root
      --no-window    only the command-line programs
  bench              build and run the benchmark
  deb                build a Debian package of the last commit, into build-deb/
  packages GROUP...  only install packages: build, run, test, lint, bench, fuzz or deb
END
}

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

packages_of() {
    case $1 in
    build) echo gcc libc6-dev meson ninja-build gettext libglib2.0-dev libpango1.0-dev libpng-dev \
        libxml2-dev libxml2-utils libjson-glib-dev libisal-dev libelf-dev libhwloc-dev g++ \
        ${window:+libgtk-3-dev libgtksourceview-4-dev} ;;
    run) echo fonts-dejavu-core graphviz linux-perf binutils \
        ${window:+adwaita-icon-theme librsvg2-common shared-mime-info} ;;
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

# Takes out of $missing what apt's lists, if it has any yet, do not offer. Ubuntu has no linux-perf.
drop_unoffered() {
    [ -n "$(apt-get indextargets 'Identifier: Packages')" ] || return 0
    offered=
    for package in $missing; do
        if LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]'; then
            offered="$offered $package"
        else
            echo "This system offers no package $package. Going on without it."
        fi
    done
    missing=$offered
}

# Nobody is asked for a password that will not help.
may_use_sudo() {
    command -v sudo >/dev/null &&
        { id -nG | tr ' ' '\n' | grep -qxE 'sudo|admin|wheel' || sudo -n true 2>/dev/null; }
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
    [ -z "$missing" ] || drop_unoffered
    [ -n "$missing" ] || return 0

    as_root=
    if [ "$(id -u)" -ne 0 ]; then
        if ! may_use_sudo; then
            # Modules or the user's own builds may stand in for them.
            printf '%s\n' "Some packages are missing. An administrator can install them with:" "" \
                "    apt-get install$missing" "" "Going on without them."
            return 0
        fi
        as_root=sudo
        echo "Missing packages need sudo. './build.sh install --conda' does without it."
    fi
    $as_root apt-get update -qq
    drop_unoffered
    echo "Installing:$missing"
    # shellcheck disable=SC2086 # the list is split on purpose
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

# The shell's `conda` is often a function, which a script does not see. It leaves a variable.
find_conda() {
    for program in "${MAMBA_EXE:-}" micromamba mamba "${CONDA_EXE:-}" conda; do
        [ -z "$program" ] || ! command -v "$program" || return 0
    done
    fail "--conda needs micromamba, mamba or conda, and none is on the PATH." \
        "Load your cluster's module for one, or install micromamba, which needs no root."
}

conda_packages() {
    # Built against glibc 2.28, the programs also start on nodes older than this one.
    echo gcc "sysroot_linux-$(uname -m | sed s/x86_//)=2.28" meson ninja pkg-config gettext-tools
    # GtkSourceView 4 needs this libxml2, and the window may be added later.
    echo glib pango libpng json-glib libhwloc isa-l elfutils graphviz 'libxml2<2.14'
    # The pkg-config files of the others name these.
    echo zlib expat liblzma-devel
    echo ${window:+gtk3 gtksourceview4 adwaita-icon-theme}
}

# use_conda FOLDER: puts the compiler and the libraries there, and builds with those alone from now on.
use_conda() {
    case $1 in *[[:space:]:,]*) fail "--conda needs a prefix without spaces, colons or commas." ;; esac
    conda=$(find_conda)
    action=create
    [ ! -d "$1/conda-meta" ] || action=install
    echo "Installing the compiler and libraries from conda-forge into $1"
    # shellcheck disable=SC2046 # the list is split on purpose
    "$conda" "$action" --yes --prefix "$1" --override-channels --channel conda-forge \
        $(conda_packages)

    # What loaded modules have set would mix the cluster's libraries with these.
    unset CFLAGS CPPFLAGS CPATH C_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH LD_RUN_PATH LD_PRELOAD \
        PKG_CONFIG PKG_CONFIG_PATH PYTHONHOME PYTHONPATH AR CC_LD NINJA
    export PATH="$1/bin:$PATH" CC="$1/bin/gcc" PKG_CONFIG_LIBDIR="$1/lib/pkgconfig:$1/share/pkgconfig"
    export PYTHONNOUSERSITE=1
    # The old kind of run path comes before LD_LIBRARY_PATH, so modules do no harm later either.
    export LDFLAGS="-Wl,--disable-new-dtags -Wl,-rpath,$1/lib"
}

# build FOLDER [MESON-OPTION...]
build() {
    folder=$1
    shift
    if [ -f "$folder/build.ninja" ]; then
        # Packages that were just installed can bring more tests.
        [ -z "$missing$*" ] || meson setup --reconfigure "$folder" "$root" "$@"
    elif ! meson setup "$folder" "$root" "$@"; then
        [ -z "$conda" ] || exit 1
        fail "" "Headroom cannot be built with what this system has. Without root, run" "" \
            "    ./build.sh install --conda" "" \
            "which brings its own compiler and libraries. docs/installing.md has the other ways."
    fi
    # shellcheck disable=SC2086 # no targets means all
    ninja -C "$folder" $targets
}

install() {
    prefix=
    for word in "$@"; do
        case $word in
        --conda) conda=yes ;;
        --no-window) window= ;;
        -*) usage >&2 && exit 2 ;;
        *) [ -z "$prefix" ] || { usage >&2 && exit 2; } && prefix=$word ;;
        esac
    done
    prefix=$(realpath -m "${prefix:-$HOME/.local}")
    existing=$prefix
    while [ ! -e "$existing" ]; do existing=$(dirname "$existing"); done
    [ -w "$existing" ] || fail "You cannot write to $existing. Name a folder of your own."

    folder=$root/build
    set -- --prefix "$prefix"
    if [ -z "$window" ]; then
        folder=$root/build-no-window
        set -- "$@" -Dgui=disabled
    fi
    if [ -n "$conda" ]; then
        runtime=$prefix/lib/headroom/conda
        use_conda "$runtime"
        # Its GdkPixbuf looks for the loader of icons from where the program lies.
        set -- "$@" --bindir "$runtime/bin" --libdir lib -Druntime_prefix="$runtime"
        # A build folder remembers its compiler and libraries, which may have changed.
        folder=$root/build-conda
        rm -rf "$folder"
    else
        install_packages build run
    fi
    [ "$folder" = "$root/build" ] || set -- "$@" -Dtests=false
    build "$folder" "$@"
    meson install -C "$folder" --quiet
    if [ -n "$conda" ]; then
        mkdir -p "$prefix/bin"
        for program in headroom-cli mess-prv profet ${window:+headroom}; do
            ln -sf "$runtime/bin/$program" "$prefix/bin/"
        done
    fi

    echo "Headroom is installed in $prefix."
    echo "Its manual starts at $prefix/share/doc/headroom/README.md."
    case :$PATH: in
    *:"$prefix/bin":*) ;;
    *) echo "Put it on your PATH with: export PATH=\"$prefix/bin:\$PATH\"" ;;
    esac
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
conda=
window=yes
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
install) install "$@" ;;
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
