#include "value.h"

#include "alloc.h"
#include "os_libc.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

value value_unknown(void) {
    return (value){.kind = VALUE_UNKNOWN};
}

value value_number(double number, unit in) {
    return (value){.kind = isfinite(number) ? VALUE_NUMBER : VALUE_UNKNOWN, in, .number = number};
}

value value_id(int64_t id) {
    return value_number((double)id, UNIT_ID);
}

value value_count(int64_t count) {
    return value_number((double)count, UNIT_COUNT);
}

value value_ms(double duration_us) {
    return value_number(duration_us / 1e3, UNIT_MS);
}

value value_seconds(double duration_us) {
    return value_number(duration_us / 1e6, UNIT_SECONDS);
}

value value_text(const char *text) {
    return (value){.kind = text ? VALUE_TEXT : VALUE_UNKNOWN, .text = text};
}

value value_flag(bool flag) {
    return (value){.kind = VALUE_FLAG, .flag = flag};
}

value value_report(const report *nested) {
    return (value){.kind = VALUE_REPORT, .nested = nested};
}

value value_of_list(const value_list *list) {
    return (value){.kind = VALUE_LIST, .list = list};
}

static phrase count_phrase(double count) {
    char digits[32];
    if (fabs(count) >= 1e18) {
        return phrase_of("%.3g", count);
    }
    int length = snprintf(digits, sizeof digits, "%.0f", fabs(count));
    phrase grouped = {""};
    size_t at = 0;
    if (count <= -0.5) {
        grouped.text[at++] = '-';
    }
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            grouped.text[at++] = ',';
        }
        grouped.text[at++] = digits[i];
    }
    return grouped;
}

static phrase plain_phrase(double number) {
    bool is_whole = number == rint(number) || fabs(number) >= 100;
    return is_whole ? count_phrase(number) : phrase_of("%.3g", number);
}

static phrase seconds_phrase(double seconds) {
    if (fabs(seconds) < 0.995) {
        return phrase_of("%.2f s", seconds);
    }
    if (seconds < 119.95) {
        return phrase_of("%.1f s", seconds);
    }
    double whole = rint(seconds);
    if (whole < 3600) {
        return phrase_of("%.0f min %02.0f s", floor(whole / 60), fmod(whole, 60));
    }
    double minutes = rint(seconds / 60);
    if (minutes < 48 * 60) {
        return phrase_of("%.0f h %02.0f min", floor(minutes / 60), fmod(minutes, 60));
    }
    return phrase_of("%.1f days", seconds / 86400);
}

static phrase bytes_phrase(double bytes, const char *suffix) {
    static const char *const UNITS[] = {"B", "kB", "MB", "GB", "TB"};
    size_t step = 0;
    for (; fabs(bytes) >= 999.95 && step + 1 < COUNT_OF(UNITS); step++) {
        bytes /= 1000;
    }
    return phrase_of("%.*f %s%s", step > 0, bytes, UNITS[step], suffix);
}

static phrase time_phrase(double unix_us, bool has_date) {
    time_t seconds = (time_t)floor(unix_us / 1e6);
    struct tm parts;
    char text[64];
    if (!localtime_r(&seconds, &parts) ||
        !strftime(text, sizeof text, has_date ? "%Y-%m-%d %H:%M:%S" : "%H:%M:%S", &parts)) {
        return phrase_of("n/a");
    }
    return has_date ? phrase_of("%s", text)
                    : phrase_of("%s.%03.0f", text, floor(fmod(unix_us, 1e6) / 1e3));
}

static phrase number_phrase(double number, unit in) {
    switch (in) {
    case UNIT_ID:
        return phrase_of("%.0f", number);
    case UNIT_COUNT:
        return count_phrase(number);
    case UNIT_MS:
        return phrase_of("%.2f ms", number);
    case UNIT_SECONDS:
        return seconds_phrase(number);
    case UNIT_FPS:
        return phrase_of("%.1f", number);
    case UNIT_SHARE:
        return phrase_of("%.*f%%", number != 0 && fabs(number) < 0.0995, number * 100);
    case UNIT_CHANGE:
        return fabs(number) < 0.0005 ? phrase_of("0.0%%")
                                     : phrase_of("%+.*f%%", fabs(number) < 0.9995, number * 100);
    case UNIT_BYTES:
        return bytes_phrase(number, "");
    case UNIT_BYTES_PER_S:
        return bytes_phrase(number, "/s");
    case UNIT_TIME:
    case UNIT_CLOCK:
        return time_phrase(number, in == UNIT_TIME);
    default:
        return plain_phrase(number);
    }
}

phrase value_phrase(value shown) {
    switch (shown.kind) {
    case VALUE_NUMBER:
        return number_phrase(shown.number, shown.unit);
    case VALUE_TEXT:
        return phrase_of("%s", shown.text);
    case VALUE_FLAG:
        return phrase_of("%s", shown.flag ? "yes" : "no");
    default:
        return phrase_of("n/a");
    }
}

phrase counted(int64_t count, const char *one, const char *several) {
    return phrase_of("%s %s", count_phrase((double)count).text, count == 1 ? one : several);
}
