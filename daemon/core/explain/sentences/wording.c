#include "wording.h"

phrase say_ms(double duration_us) {
    double ms = duration_us / 1e3;
    if (ms >= 1e4) {
        return value_phrase(value_seconds(duration_us));
    }
    return phrase_of("%.*f ms", ms == 0 || ms >= 99.95 ? 0 : ms < 0.995 ? 2 : 1, ms);
}

phrase say_seconds(double duration_us) {
    return duration_us < 1e5 ? say_ms(duration_us) : value_phrase(value_seconds(duration_us));
}

phrase say_fps(double period_us) {
    double fps = 1e6 / period_us;
    return fps < 1 ? phrase_of("%.2g", fps)
                   : phrase_of("%.*f", fabs(fps - rint(fps)) > 0.01 * fps, fps);
}

phrase say_rate(double period_us) {
    return phrase_of("%s FPS", say_fps(period_us).text);
}

phrase say_bytes(double bytes) {
    return value_phrase(value_number(bytes, UNIT_BYTES));
}

phrase say_share(double share) {
    return value_phrase(value_number(share, UNIT_SHARE));
}

phrase say_number(double number) {
    return value_phrase(value_number(number, UNIT_PLAIN));
}

phrase say_roughly(double number) {
    double step = pow(10, floor(log10(fmax(10, fabs(number)))) - 1);
    return say_number(rint(number / step) * step);
}

phrase say_part(const workload *load, const frame_part *part) {
    if (part->series) {
        return phrase_of(part_is_track(part) ? "the %s track" : "%s", part->series->name);
    }
    if (part->role == ROLE_IDLE) {
        return phrase_of("waiting");
    }
    return phrase_of(load->has_phases ? "time in no phase"
                     : load->busy_us  ? "busy time"
                                      : "the frame");
}

value part_name(const frame_part *part) {
    return value_text(part->series ? part->series->name : NULL);
}

const char *series_title(const series *column) {
    return series_type_is_named(column->type) ? column->name : series_type_name(column->type);
}
