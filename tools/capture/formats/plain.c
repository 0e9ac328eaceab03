/* Any other table with a column of frame times. It is tried only where no other format fits. */
#include "csv_reader.h"

enum {
    /* 10,000 FPS and 1 FPS. If most frames lie beyond either, another unit is likelier. */
    FASTEST_USUAL_US = 100,
    SLOWEST_USUAL_US = 1000000,
    /* So many frames are never each longer than the last by chance. */
    RISING_ROWS = 12,
};

void csv_doubt_unit(csv_reader *reader) {
    const frames *set = reader->frames;
    size_t fast = 0, slow = 0, rising = 1;
    for (size_t row = 0; row < set->count; row++) {
        fast += set->frame_us[row] < FASTEST_USUAL_US;
        slow += set->frame_us[row] > SLOWEST_USUAL_US;
        rising += row && set->frame_us[row] > set->frame_us[row - 1];
    }
    if (rising == set->count && rising >= RISING_ROWS) {
        source_info_add_note(reader->info, "Every value is above the last, as a clock's are, but "
                                           "each was read as one frame's time.");
    } else if (reader->columns[0].rule.unit == IN_MS &&
               (fast > set->count / 2 || slow > set->count / 2)) {
        source_info_add_note(reader->info,
                             "The values were read as milliseconds, but look like %s. If they are, "
                             "give the column the header %s.",
                             fast > slow ? "seconds" : "microseconds",
                             fast > slow ? "frame_seconds" : "frame_us");
    }
}

/* It has no signature: any of these columns will do, as will the one that --column names. */
const capture_format PLAIN_FORMAT = {
    .name = "plain CSV",
    .rules =
        (const column_rule[]){
            {"frame_time_ms", USE_FRAME_TIME, .unit = IN_MS},
            {"frame_time_us", USE_FRAME_TIME, .unit = IN_US},
            {"frame_us", USE_FRAME_TIME, .unit = IN_US},
            {"frame_ns", USE_FRAME_TIME, .unit = IN_NS},
            {"frame_time", USE_FRAME_TIME, .unit = IN_MS},
            {"frame_times", USE_FRAME_TIME, .unit = IN_MS},
            {"frame_seconds", USE_FRAME_TIME, .unit = IN_SECONDS},
            {"delta_ms", USE_FRAME_TIME, .unit = IN_MS},
            {"ms", USE_FRAME_TIME, .unit = IN_MS},
            {0},
        },
    .finish = csv_doubt_unit,
};
