#include "cross_build.h"

#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SKIPPED = 77,
};

/* No test uses nng's other transports, which are a third of its build. */
#define FETCH_OPTIONS                                                                              \
    "-DFRAMEWATCH_WERROR=ON -DFRAMEWATCH_FETCH_DEPS=ON -DNNG_ENABLE_HTTP=OFF "                     \
    "-DNNG_TRANSPORT_WS=OFF -DNNG_TRANSPORT_INPROC=OFF"

void cross_require(const char *const *tools) {
    require(chdir(scratch_folder()) == 0);
    char cmake[] = CMAKE;
    setenv("PATH", formatted("%s:%s:" TOOLS_FOLDER "/conda/bin", dirname(cmake), getenv("PATH")),
           1);
    setenv("CMAKE_BUILD_PARALLEL_LEVEL", formatted("%ld", sysconf(_SC_NPROCESSORS_ONLN)), 1);
    setenv("SOURCE", source_path(""), 1);
    setenv("GAME", source_path("tests/integration/platforms/game"), 1);
    setenv("TOOLS", TOOLS_FOLDER, 1);
    /* $FETCH is split into words, so it names the sources by a path that has no space. */
    require(symlink(TOOLS_FOLDER, "tools") == 0);
    setenv("FETCH",
           formatted(FETCH_OPTIONS " -DFETCHCONTENT_SOURCE_DIR_FRAMEWATCH_NNG=%s"
                                   " -DFETCHCONTENT_SOURCE_DIR_FRAMEWATCH_MSGPACK=%s",
                     scratch_path("tools/nng"), scratch_path("tools/msgpack-c")),
           1);
    const char *missing = access(TOOLS_FOLDER "/msgpack-c/src", F_OK) ? "nng's sources" : NULL;
    for (; *tools && !missing; tools++) {
        run_result found =
            run_program(ARGS("sh", "-c", "test -e \"$0\" || command -v \"$0\"", *tools), NULL);
        missing = found.status ? *tools : NULL;
    }
    if (missing) {
        printf("Skipped for want of %s; see tests/integration/platforms/needs.sh\n", missing);
        exit(SKIPPED);
    }
}

const char *cross_shell(const char *script) {
    run_result run = run_program(ARGS("bash", "-o", "pipefail", "-euc", script), NULL);
    if (run.status != 0) {
        fprintf(stderr, "%s%s", run.out, run.err);
        fail_test("%s gave %d", script, run.status);
    }
    return run.out;
}

void cross_build(const char *toolchain, const char *folder, const char *options) {
    cross_shell(formatted("cmake -B %s -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE=-O1 "
                          "-DCMAKE_TOOLCHAIN_FILE=\"$SOURCE/cmake/toolchains/%s.cmake\" %s; "
                          "cmake --build %s",
                          folder, toolchain, options, folder));
}

void cross_build_installed(const char *toolchain) {
    cross_build(toolchain, "client",
                "-S \"$SOURCE\" -DFRAMEWATCH_CLIENT_ONLY=ON $FETCH "
                "-DCMAKE_PROJECT_nng_INCLUDE=\"$GAME/../quick_nng.cmake\"");
    cross_shell("cmake --install client --prefix prefix; rm -r client");
    cross_build(toolchain, "game", "-S \"$GAME\" -DCMAKE_PREFIX_PATH=\"$PWD/prefix\"");
}

void cross_build_as_subproject(const char *toolchain) {
    cross_build(toolchain, "game", "-S \"$GAME\" -DFRAMEWATCH_SOURCE=\"$SOURCE\" $FETCH");
}
