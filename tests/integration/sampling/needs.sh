# shellcheck shell=bash
# The runtimes that sampling is soaked in, libunwind's headers, and its build for aarch64.
install_missing g++ clang golang-go luajit mono-mcs mono-runtime mono-runtime-boehm libunwind-dev \
    qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross

# sampling_unpack_arm_libraries FOLDER: apt keeps its state in a folder of ours, so the system gains
# no architecture.
sampling_unpack_arm_libraries() (
    mkdir -p "$1/apt/lists/partial" && cd "$1/apt" || exit
    local apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD"
        -o Dir::State::Status=/dev/null -o APT::Architecture=arm64 -o APT::Architectures=arm64)
    "${apt[@]}" update 2>/dev/null || true # Ubuntu's usual sources have no arm64
    if "${apt[@]}" download libunwind8 liblzma5 2>/dev/null; then
        for package in *.deb; do
            dpkg-deb --extract "$package" ..
        done
    fi
    rm -r "$PWD"
)

if [[ ! -e $BUILD/platforms/arm64 ]] && command -v apt-get >/dev/null; then
    say "Unpacking libunwind for aarch64 in $BUILD/platforms/arm64"
    sampling_unpack_arm_libraries "$BUILD/platforms/arm64"
fi
