#!/usr/bin/env bash
# Installs what is missing, builds and runs the core tests.
# With --all it adds the heavy tests and the sanitizers. Other flags go to CMake.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=tools/setup.sh
source tools/setup.sh

all=false
cmake_flags=()
for flag in "$@"; do
    case $flag in
    --all) all=true ;;
    -D*) cmake_flags+=("$flag") ;;
    *) die "usage: tools/test.sh [--all] [-DOPTION=VALUE]..." ;;
    esac
done

# run_tests FOLDER [CTEST_FLAG...]
run_tests() {
    say "Testing in $1"
    (cd "$1" && ctest --output-on-failure --no-tests=error "${@:2}")
}

# build_sanitized SANITIZERS FOLDER [TARGET...]
build_sanitized() {
    configure "$2" "${cmake_flags[@]}" -DFRAMEWATCH_SANITIZE="$1" -DCMAKE_C_COMPILER=clang \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1
    build "${@:2}"
}

packages=("${CORE_PACKAGES[@]}" netcat-openbsd curl)
if $all; then
    packages+=(clang libclang-rt-dev g++ tmux nftables iproute2 openssl prometheus systemd)
fi
install_missing "${packages[@]}"
configure "$BUILD" "${cmake_flags[@]}"
build "$BUILD"
run_tests "$BUILD" --parallel "$JOBS"

if $all; then
    command -v chromium >/dev/null || install_missing chromium
    install_web_tools
    # A suite that needs a runtime or a toolchain of its own says so beside its tests.
    for needs in tests/integration/*/needs.sh; do
        # shellcheck disable=SC1090
        [[ ! -e $needs ]] || source "$needs"
    done
    # One at a time, since some play a real game that another test would slow.
    run_tests "$BUILD" -C heavy -L heavy
    build_sanitized address,undefined "$BUILD/address"
    run_tests "$BUILD/address" --parallel "$JOBS"
    build_sanitized thread "$BUILD/thread" integration_{client_threads,faults_rude_peers} framewatchd framewatch
    run_tests "$BUILD/thread" -C heavy -R '^integration\.(client\.threads|faults\.rude_peers)$'
fi
