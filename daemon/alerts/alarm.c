#include "alarm.h"

bool alarm_feed(alarm_state *self, alarm_reading reading, int64_t hold_us, int64_t now_us) {
    if (self->last < READING_NEAR) {
        self->fine_since_us = now_us;
    }
    if (reading != self->last) {
        self->last = reading;
        self->same_since_us = now_us;
    }
    int64_t same_us = now_us - self->same_since_us, fine_us = now_us - self->fine_since_us;
    bool fires = reading == READING_BAD && same_us >= hold_us;
    bool is_clear = reading == READING_CLEAR && same_us >= hold_us && same_us >= ALARM_CLEAR_US;
    bool is_fine = reading >= READING_NEAR && fine_us >= hold_us && fine_us >= ALARM_FINE_US;
    bool changes = self->is_firing ? is_clear || is_fine : fires;
    self->is_firing ^= changes;
    return changes;
}
