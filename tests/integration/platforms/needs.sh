# shellcheck shell=bash
# Cross compilers, what runs their programs, and local sources of nng and msgpack-c.

install_missing make gcc-mingw-w64-x86-64 wine wine64 libwine-dev clang llvm qemu-user \
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross

# platforms_unpack_sources FOLDER: the system's own versions. apt keeps its state in a folder of
# ours, so the system's list of sources stays as it is.
platforms_unpack_sources() (
    mkdir -p "$1/apt/lists/partial" && cd "$1/apt" || exit
    # shellcheck disable=SC2016 # the fields are apt's
    apt-get indextargets --format '$(REPO_URI) $(RELEASE) $(COMPONENT) $(ORIGIN)' |
        awk '$4 ~ /^(Debian|Ubuntu)$/ { print "deb-src", $1, $2, $3 }' | sort -u >sources.list
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD") package
    "${apt[@]}" update 2>/dev/null || true # one broken source fails it, though another may serve
    quietly "${apt[@]}" source --download-only nng msgpack-c
    for package in nng msgpack-c; do
        mkdir -p "../$package"
        tar -xf "$package"_*.orig.tar.*z -C "../$package" --strip-components 1
    done
    rm -r "$PWD"
)

if [[ ! -e $BUILD/platforms/msgpack-c/src ]] && command -v apt-get >/dev/null; then
    say "Unpacking the sources of nng and msgpack-c in $BUILD/platforms"
    platforms_unpack_sources "$BUILD/platforms"
fi
# zig has Apple's C headers. These builds of the two libraries are of the pinned versions.
if [[ ! -e $BUILD/platforms/conda/bin/zig ]] && command -v micromamba >/dev/null; then
    say "Installing zig, nng and msgpack-c with micromamba, in $BUILD/platforms/conda"
    quietly micromamba create -y -p "$(realpath -m "$BUILD/platforms/conda")" -c conda-forge \
        zig=0.15 nng=1.11 msgpack-c=6.1
fi
