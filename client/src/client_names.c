#include "client.h"

static const unsigned name_limits[KIND_COUNT] = {
    [KIND_PHASE] = WIRE_MAX_PHASES,
    [KIND_TRACK] = WIRE_MAX_TRACKS,
    [KIND_COUNTER] = WIRE_MAX_COUNTERS,
};
_Static_assert(WIRE_MAX_TRACKS <= WIRE_MAX_PHASES && WIRE_MAX_COUNTERS - WIRE_MAX_PHASES <= 0,
               "each row of name_table.entries must hold its kind");

static const char *const role_words[] = {
    [FW_ROLE_OTHER] = "other",
    [FW_ROLE_LOGIC] = "logic",
    [FW_ROLE_RENDER] = "render",
    [FW_ROLE_PHYSICS] = "physics",
    [FW_ROLE_GPU] = "gpu",
    [FW_ROLE_IO] = "io",
    [FW_ROLE_GC] = "gc",
    [FW_ROLE_IDLE] = "idle",
    [FW_ROLE_DRAW_CALLS] = "draw_calls",
    [FW_ROLE_ENTITIES] = "entities",
    [FW_ROLE_PAIRS] = "pairs",
};

/* A long name is refused, not cut, because two of them could become one. */
static bool check_name(fw_client *fw, const char *name) {
    if (!client_is_usable(fw)) {
        return false;
    }
    bool valid = name && name[0] && strnlen(name, WIRE_MAX_NAME_BYTES + 1) <= WIRE_MAX_NAME_BYTES;
    if (!valid) {
        fwi_misuse(fw, MISUSE_BAD_NAME, name ? name : "");
    }
    return valid;
}

static void publish_name(frame_recorder *recorder, name_kind kind, unsigned count) {
    atomic_store(&recorder->name_counts[kind], (uint8_t)count);
    atomic_fetch_add(&recorder->state, STATE_NAME_ADDED);
    if (kind == KIND_COUNTER) {
        atomic_store(&SHARED_32(recorder->open.counter_count), count);
    } else if (kind == KIND_PHASE && recorder->use_counter) {
        atomic_store(&SHARED_32(recorder->open.phase_count), count);
    }
}

static fw_id find_or_add(fw_client *fw, name_kind kind, const char *name) {
    name_entry *entries = fw->names.entries[kind];
    unsigned count = name_count(&fw->recorder, kind);
    for (unsigned i = 0; i < count; i++) {
        if (strcmp(entries[i].text, name) == 0) {
            return id_of(kind, i);
        }
    }
    if (count == name_limits[kind]) {
        fwi_misuse(fw, MISUSE_TOO_MANY_NAMES, name);
        return 0;
    }
    fwi_copy_text(entries[count].text, sizeof entries[count].text, name);
    if (kind == KIND_TRACK) {
        fwi_tracks_prepare(fw, count);
    }
    publish_name(&fw->recorder, kind, count + 1);
    return id_of(kind, count);
}

static fw_id register_name(fw_client *fw, name_kind kind, const char *name) {
    if (!check_name(fw, name)) {
        return 0;
    }
    fwi_lock(fw->monitor);
    fw_id id = find_or_add(fw, kind, name);
    fwi_unlock(fw->monitor);
    return id;
}

fw_id fw_phase(fw_client *fw, const char *name) {
    return register_name(fw, KIND_PHASE, name);
}

fw_id fw_track(fw_client *fw, const char *name) {
    return register_name(fw, KIND_TRACK, name);
}

fw_id fw_counter(fw_client *fw, const char *name) {
    return register_name(fw, KIND_COUNTER, name);
}

const char *fwi_phase_name(fw_client *fw, unsigned phase) {
    if (phase == HUD_PHASE) {
        return "hud";
    }
    unsigned index = index_of(KIND_PHASE, phase);
    return index < name_count(&fw->recorder, KIND_PHASE) ? fw->names.entries[KIND_PHASE][index].text
                                                         : "";
}

static bool role_suits(fw_role role, name_kind kind) {
    unsigned value = role;
    return value <= FW_ROLE_OTHER ||
           (value <= FW_ROLE_PAIRS && (value >= FW_ROLE_DRAW_CALLS) == (kind == KIND_COUNTER));
}

void fw_set_role(fw_client *fw, fw_id id, fw_role role) {
    name_kind kind = (name_kind)(id >> ID_SLOT_BITS);
    if (!client_is_usable(fw) || !check_id(fw, kind, id, "fw_set_role")) {
        return;
    }
    name_entry *entry = &fw->names.entries[kind][index_of(kind, id)];
    if (!role_suits(role, kind)) {
        fwi_misuse(fw, MISUSE_WRONG_ROLE, entry->text);
        return;
    }
    fwi_lock(fw->monitor);
    fw->names.revision += entry->role != role;
    entry->role = role;
    fwi_unlock(fw->monitor);
}

static void store_tag(fw_client *fw, const tag_entry *tag) {
    name_table *names = &fw->names;
    size_t i = 0;
    while (i < names->tag_count && strcmp(names->tags[i].name, tag->name) != 0) {
        i++;
    }
    if (i == WIRE_MAX_TAGS) {
        fwi_misuse(fw, MISUSE_TOO_MANY_NAMES, tag->name);
    } else if (strcmp(names->tags[i].value, tag->value) != 0) {
        names->tags[i] = *tag;
        names->tag_count += i == names->tag_count;
        names->revision++;
    }
}

void fw_tag(fw_client *fw, const char *name, const char *value) {
    if (!check_name(fw, name)) {
        return;
    }
    tag_entry tag;
    fwi_copy_text(tag.name, sizeof tag.name, name);
    fwi_copy_or_cut(fw, tag.value, sizeof tag.value, value ? value : "");
    fwi_lock(fw->monitor);
    store_tag(fw, &tag);
    fwi_unlock(fw->monitor);
}

void fw_target_fps(fw_client *fw, double fps) {
    if (!client_is_usable(fw)) {
        return;
    }
    if (fps != 0 && !(fps >= WIRE_MIN_FPS && fps <= WIRE_MAX_FPS)) {
        fwi_misuse(fw, MISUSE_BAD_TARGET, "target_fps");
        return;
    }
    fwi_lock(fw->monitor);
    fw->names.revision += fw->names.target_fps != fps;
    fw->names.target_fps = fps;
    fwi_unlock(fw->monitor);
}

void fwi_describe_session(fw_client *fw, session_description *description) {
    const name_table *names = &fw->names;
    wire_meta *meta = &description->meta;
    *meta = (wire_meta){.app = text_of(fw->settings.app),
                        .build = text_of(fw->settings.build),
                        .host = text_of(fw->settings.host),
                        .pid = fwi_process_id(),
                        .target_fps = names->target_fps,
                        .window_frames = fw->settings.window_frames,
                        .tags = description->tags,
                        .tag_count = names->tag_count,
                        .roles = description->roles};
    for (size_t i = 0; i < names->tag_count; i++) {
        description->tags[i] =
            (wire_tag){text_of(names->tags[i].name), text_of(names->tags[i].value)};
    }
    for (name_kind kind = 0; kind < KIND_COUNT; kind++) {
        for (unsigned i = 0; i < name_count(&fw->recorder, kind); i++) {
            const name_entry *entry = &names->entries[kind][i];
            if (entry->role != FW_ROLE_BY_NAME) {
                description->roles[meta->role_count++] = (wire_role){
                    column_type_of(kind), text_of(entry->text), text_of(role_words[entry->role])};
            }
        }
    }
}
