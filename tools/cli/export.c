/* `export`: writes a source, or part of one, to a file. */
#include "cli.h"

#include "capture_writer.h"
#include "os_terminal.h"
#include "output_file.h"
#include "progress.h"
#include "query.h"

#include <string.h>

static const capture_writer *choose_writer(const char *format, const char *path, fault *error) {
    bool to_stdout = strcmp(path, "-") == 0;
    const capture_writer *writer = format      ? capture_writer_named(format, error)
                                   : to_stdout ? &CSV_WRITER
                                               : capture_writer_for_path(path, error);
    if (writer && writer->is_binary && to_stdout && os_is_terminal(stdout)) {
        fail(error, FAULT_USAGE, "a %s file is not text. Give -o FILE%s.", writer->name,
             writer->extension);
        return NULL;
    }
    return writer;
}

typedef struct {
    query chosen;
    progress *shown;
    frames_visitor visit;
    void *visit_context;
} exporting;

static bool pass_on(void *context, const frames *block, fault *error) {
    exporting *job = context;
    progress_advance(job->shown, (int64_t)block->count);
    return job->visit(job->visit_context, block, error);
}

static bool scan_query(void *context, frames_visitor visit, void *visit_context, fault *error) {
    exporting *job = context;
    frame_range range = range_overlap(job->chosen.range, job->chosen.source->info.range);
    progress_stage(job->shown, "Exporting", range.end - range.first);
    job->visit = visit;
    job->visit_context = visit_context;
    return query_scan(&job->chosen, pass_on, job, error);
}

static bool run_export(const invocation *call, cli *self, report *out, fault *error) {
    const char *given_path = invocation_flag(call, "output");
    const char *path = given_path ? given_path : "-";
    const capture_writer *writer = choose_writer(invocation_flag(call, "format"), path, error);
    output_file output;
    if (!writer || !cli_open_output(&output, path, call->operands[0], error)) {
        return false;
    }
    self->stdout_taken = output.file == stdout;
    /* A terminal or a pager that shows the frames must not have a line drawn over them. */
    exporting job = {.shown = ftell(output.file) >= 0 ? progress_begin() : NULL};
    bool ok =
        query_open(&job.chosen, call, &self->sources, call->operands[0], QUERY_EVERYTHING, error) &&
        writer->write(&(frame_feed){&job.chosen.source->info, scan_query, &job, job.chosen.source},
                      output.file, error);
    ok = output_file_close(&output, ok, error);
    progress_end(job.shown);
    if (ok) {
        query_describe(&job.chosen, "frames", out);
        report_field(out, "path", "Wrote", value_text(path));
        report_inline(out, "format", "as", value_text(writer->name));
    }
    query_close(&job.chosen);
    return ok;
}

const command EXPORT_COMMAND = {
    .name = "export",
    .help_order = 200,
    .operands = "SOURCE",
    .summary = "write frames to a CSV, a session file or a trace, or write stacks",
    .details = "CSV has a row a frame, for spreadsheets and scripts. A session file (.fws) also "
               "keeps the tags, roles, target and start time, to import on another machine. "
               "A trace (.json) opens in Perfetto. Collapsed stacks (.folded) and pprof (.pprof) "
               "have the samples of the frames that the game kept.",
    .example = "export last --format csv -o run.csv",
    .least_operands = 1,
    .most_operands = 1,
    .frame_sources = 1,
    .shared_flags = FLAGS_RANGE | FLAGS_FILE,
    .flags =
        (const flag[]){
            {"format", "csv|session|trace|collapsed|pprof",
             "what to write; else the file's extension says", 0},
            {"output", "FILE", "where to write; else standard output", 'o'},
            {0},
        },
    .run_in_cli = run_export,
};
