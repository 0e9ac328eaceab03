#include "query_causes.h"

bool query_report_causes(const invocation *call, catalog *sources, query_scope scope,
                         const char *count_key, causes_reporter finish, report *out, fault *error) {
    query asked;
    bool ok = query_open(&asked, call, sources, call->operands[0], scope, error) &&
              query_load(&asked, error);
    if (ok) {
        causes study = causes_study(&asked.frames, asked.budget_us);
        query_describe(&asked, count_key, out);
        ok = finish(call, &asked, &study, out, error);
        causes_free(&study);
    }
    query_close(&asked);
    return ok;
}
