# shellcheck shell=bash disable=SC2034
# Sourced by the other scripts, from the repository's root: installs packages and builds.

# What the build and the core tests need, by their names in Debian and Ubuntu.
CORE_PACKAGES=(gcc libc6-dev make cmake pkg-config libnng-dev libmsgpack-dev libuv1-dev
    libsqlite3-dev libzstd-dev libjansson-dev libmicrohttpd-dev libedit-dev libncurses-dev
    libgc-dev libcmocka-dev libjs-dygraphs)
BUILD=${FRAMEWATCH_BUILD:-build}
JOBS=$(getconf _NPROCESSORS_ONLN)

say() {
    printf '\n== %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 2
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" >&2
    die "this failed: $*"
}

# install_missing PACKAGE...
install_missing() {
    local missing=() as_root=() package
    if ! command -v apt-get >/dev/null; then
        say "This system has no apt. It needs its own versions of: $*"
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i\ * ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "Installing with apt-get: ${missing[*]}"
    if ((EUID != 0)); then
        as_root=(sudo)
        sudo true || die "that needs root. As root, run: apt-get install ${missing[*]}"
    fi
    # One broken package source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get -qq update || true
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -y -o DPkg::Lock::Timeout=120 --no-install-recommends install "${missing[@]}"
}

# The linters and the browser driver in daemon/web/. Debian's Node conflicts with one from elsewhere.
install_web_tools() {
    command -v node >/dev/null || install_missing nodejs
    command -v npm >/dev/null || install_missing npm
    if [[ ! daemon/web/node_modules/.package-lock.json -nt daemon/web/package-lock.json ]]; then
        say "Installing with npm, in daemon/web/node_modules"
        quietly npm ci --prefix daemon/web --ignore-scripts --no-audit --no-fund
    fi
}

# Sets TRACY to the folder of the rival that the benchmarks race, or to nothing.
install_tracy() {
    TRACY=$(realpath -m "$BUILD/tracy")
    [[ ! -e $TRACY/lib/libTracyClient.so ]] || return 0
    if ! command -v micromamba >/dev/null; then
        say "Tracy is left out: installing it needs micromamba"
        TRACY=
        return
    fi
    say "Installing Tracy's client from conda-forge, in $TRACY"
    quietly micromamba create -y -p "$TRACY" -c conda-forge tracy-profiler-client=0.13.1
}

# configure FOLDER [CMAKE_FLAG...]
configure() {
    quietly cmake -S . -B "$@"
}

# build FOLDER [TARGET...]
build() {
    say "Building in $1"
    quietly cmake --build "$1" --parallel "$JOBS" ${2:+--target} "${@:2}"
}
