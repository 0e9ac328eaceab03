/* Names the addresses of a Windows module through llvm-symbolizer. For each address that it reads,
 * it prints two lines for each call, innermost first, and then an empty one:
 *
 *   plan_routes
 *   C:\game\ai\routes.c:212:0
 *
 * Where it has no line it offers the nearest symbol, which may be a neighbour, so that is left out.
 */
#include "lookup.h"

#include "function_name.h"
#include "os_file.h"
#include "os_task.h"
#include "output_file.h"
#include "places.h"
#include "windows_files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static const char PROGRAM[] = "llvm-symbolizer";
static const char SHORT_NAMES[] = "--functions=short", MANGLED_NAMES[] = "--functions=linkage";

static bool write_stub(const char *path, fault *error) {
    output_file output;
    if (!output_file_open(&output, path, NULL, error)) {
        return false;
    }
    buffer stub = {0};
    pe_make_stub(OS_LENT_PATH, &stub);
    fwrite(stub.bytes, 1, stub.length, output.file);
    buffer_free(&stub);
    return output_file_close(&output, true, error);
}

static bool run_on(const char *object, const code_file *file, const char *functions,
                   const buffer *addresses, buffer *out, fault *error) {
    uv_os_unsetenv("DEBUGINFOD_URLS");
    uv_os_unsetenv("LLVM_SYMBOLIZER_OPTS");
    const char *arguments[] = {
        PROGRAM, "--relative-address", "--inlines", "--no-demangle", functions, "--obj", object,
        NULL};
    os_task task = {arguments, addresses, &file->file.descriptor,
                    .timeout_us = SYMBOLIZER_SECONDS * INT64_C(900000)};
    os_task_result result;
    int cause = os_task_run(&task, &result);
    const char *said = buffer_text(&result.err);
    bool ok = false;
    if (cause == ENOENT) {
        fail(error, FAULT_NOT_FOUND,
             "Windows symbols are read by %s, which is not on PATH (install llvm)", PROGRAM);
    } else if (cause != 0) {
        fail(error, FAULT_NOT_FOUND, "%s cannot be run (%s)", PROGRAM, strerror(cause));
    } else if (result.was_stopped) {
        fail(error, FAULT_LIMIT, "%s took too long over its symbols", PROGRAM);
    } else if (result.ending.signal || result.ending.exit_status || strstr(said, "error reading")) {
        fail(error, FAULT_INPUT, "its symbols are damaged, or too large for %s", PROGRAM);
    } else {
        buffer_add(out, result.out.bytes, result.out.length);
        ok = true;
    }
    os_task_result_free(&result);
    return ok;
}

static bool run(const code_file *file, const char *functions, const buffer *addresses, buffer *out,
                fault *error) {
    if (file->format == CODE_PE) {
        return run_on(OS_LENT_PATH, file, functions, addresses, out, error);
    }
    phrase folder;
    if (!places_make_temporary_folder("framewatch-pdb", &folder, error)) {
        return false;
    }
    phrase stub = phrase_of("%s/stub.exe", folder.text);
    bool ok =
        write_stub(stub.text, error) && run_on(stub.text, file, functions, addresses, out, error);
    os_remove_folder(folder.text);
    return ok;
}

/* Cuts ":LINE:COLUMN" off the place, and returns the line. */
static int64_t take_line(char *place) {
    char *colon = NULL;
    for (int i = 0; i < 2 && (colon = strrchr(place, ':')); i++) {
        *colon = '\0';
    }
    for (char *slash = place; (slash = strchr(slash, '\\'));) {
        *slash = '/';
    }
    return colon ? strtoll(colon + 1, NULL, 10) : 0;
}

/* In DWARF only the mangled name has a function's class. But llvm-symbolizer takes that name from
 * the nearest symbol, so it must agree with the short one. */
static const char *fuller_name(const char *function, const char *mangled) {
    if (!mangled || !function_name_is_mangled(mangled)) {
        return function;
    }
    buffer full = {0};
    function_name_add(&full, mangled);
    bool agrees =
        strstr(buffer_text(&full), phrase_of("%.*s", (int)strcspn(function, "<"), function).text);
    buffer_free(&full);
    return agrees ? mangled : function;
}

/* The next call's function, and its place. Null at the end of an address. */
static char *next_call(char **rest, char **place) {
    char *function = text_cut(rest, '\n');
    return function && function[0] && (*place = text_cut(rest, '\n')) ? function : NULL;
}

bool lookup_through_llvm(lookup *self, const code_file *file, fault *error) {
    buffer addresses = {0}, answer = {0}, mangled = {0};
    for (size_t i = 0; i < self->count; i++) {
        buffer_printf(&addresses, "0x%" PRIx64 "\n", self->entries[i].offset);
    }
    bool ok = run(file, SHORT_NAMES, &addresses, &answer, error) &&
              (file->format == CODE_PDB || run(file, MANGLED_NAMES, &addresses, &mangled, error));
    char *rest = answer.bytes, *mangled_rest = mangled.bytes, *place = NULL;
    for (size_t i = 0; ok && i < self->count;) {
        const char *symbol = next_call(&mangled_rest, &place), *function = next_call(&rest, &place);
        int64_t line = function ? take_line(place) : 0;
        if (line > 0 && strcmp(function, "??") != 0) {
            lookup_add_name(self, &self->entries[i], fuller_name(function, symbol), place, line);
        }
        i += !function;
    }
    buffer_free(&addresses);
    buffer_free(&answer);
    buffer_free(&mangled);
    return ok;
}

bool llvm_check(const code_file *file, fault *error) {
    buffer address = {0}, answer = {0};
    buffer_add_text(&address, "0x1000\n");
    /* It may be the daemon's machine that has the program, and not this one. */
    bool ok = run(file, SHORT_NAMES, &address, &answer, error) || error->code == FAULT_NOT_FOUND;
    buffer_free(&address);
    buffer_free(&answer);
    return ok;
}
