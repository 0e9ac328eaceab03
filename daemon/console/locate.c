#include "locate.h"

#include "query.h"

#include <inttypes.h>

static const command LOCATE = {
    .name = ":locate",
    .operands = "SOURCE",
    .example = ":locate last",
    .least_operands = 1,
    .most_operands = 1,
    .shared_flags = FLAGS_RANGE,
    .flags = (const flag[]){{"at-us", "N", "find the first frame from this time on", 0}, {0}},
};

static bool widen_span(void *context, const frames *block, fault *error) {
    (void)error;
    frame_range *span = context, touched = frames_touched(block);
    *span = (frame_range){span->first < span->end ? span->first : touched.first, touched.end};
    return true;
}

bool locate_answer(catalog *sources, const words *line, buffer *json, fault *error) {
    invocation call = {.command = &LOCATE};
    query asked = {0};
    int64_t time_us = INT64_MIN, frame_at = 0;
    frame_range span = {0, 0};
    bool ok = invocation_take_words(&call, line->items + 1, line->count - 1, error) &&
              invocation_integer(&call, "at-us", INT64_MIN, INT64_MAX, &time_us, error) &&
              query_open(&asked, &call, sources, call.operands[0], QUERY_EVERYTHING, error) &&
              asked.source->frame_at(asked.source, time_us, &frame_at, error) &&
              (!asked.section || query_scan(&asked, widen_span, &span, error));
    if (ok) {
        const source_info *info = &asked.source->info;
        span = asked.section ? span : range_overlap(asked.range, info->range);
        buffer_printf(json,
                      "{\"first\":%" PRId64 ",\"end\":%" PRId64 ",\"frames\":%" PRId64
                      ",\"dropped\":%" PRId64 ",\"begin_us\":%" PRId64 ",\"end_us\":%" PRId64
                      ",\"frame_at\":%" PRId64 ",\"chosen\":[%" PRId64 ",%" PRId64 "]}\n",
                      info->range.first, info->range.end, info->frame_count, info->dropped,
                      info->begin_us, info->end_us, frame_at, span.first, span.end);
    }
    query_close(&asked);
    invocation_free(&call);
    return ok;
}
