/* FRAPS's frametimes.csv: each frame's number, and a running clock. */
#include "capture_format.h"

const capture_format FRAPS_FORMAT = {
    .name = "FRAPS",
    .signatures = {{.headers = {"Frame", "Time (ms)"}}},
    .tried = TRIED_LATE, /* any table may have these two columns */
    .rules = (const column_rule[]){{"Time (ms)", USE_FRAME_TIME, IN_MS, .since = "Time (ms)"}, {0}},
    .near_misses = {{"Frames, Time (ms), Min",
                     "this is FRAPS's summary. Give the file that ends in frametimes.csv."}},
};
