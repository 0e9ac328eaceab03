#include "diagnosis.h"

#include "alloc.h"
#include "remedy.h"

diagnosis diagnosis_make(const causes *study, const source_info *info) {
    diagnosis self = {.study = study,
                      .speak = dialect_of(info),
                      .findings = alloc_zeroed(1, sizeof *self.findings)};
    /* Hitches too rare for a finding can still make a sign. */
    *self.findings = findings_gather_any(study);
    self.shown = self.findings->cause == CAUSE_NONE ? 0 : self.findings->count;
    self.signs = signs_find(study, self.findings, self.speak, info->hang.length_us > 0);
    return self;
}

void diagnosis_free(diagnosis *self) {
    signs_free(&self->signs);
    findings_free(self->findings);
    free(self->findings);
    *self = (diagnosis){0};
}

void diagnosis_say_remedy(const diagnosis *self, size_t index, buffer *out) {
    if (self->signs.remedies[index]) {
        buffer_add_text(out, self->signs.remedies[index]);
    } else if (self->signs.is_hung && self->findings->items[index].part->role == ROLE_IDLE) {
        buffer_add_text(out, HANG_COMES_FIRST);
    } else {
        remedy_say(self->study, &self->findings->items[index], self->speak, out);
    }
}
