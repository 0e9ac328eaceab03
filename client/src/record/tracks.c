/* Times from other threads, which may come up to 8 frames late.
 *
 * Each track has 16 buckets, and frame N's times add up in bucket N % 16. When frame N + 8 ends,
 * the frame thread seals frame N: it moves the sum into N's record in the ring, and hands the
 * bucket to frame N + 16. For example, the GPU's time for frame 100 may come until frame 108 ends.
 *
 * The sender usually waits for that. In a flush it reads the bucket instead. A time that comes
 * after its frame was sealed or sent is dropped and counted. */
#include "record.h"

#include <assert.h>

/* A bucket holds the low bits of its frame's number above its time, so a thread that is held up can
 * never add to the wrong frame. Forty bits of nanoseconds are 18 minutes. */
#define TIME_BITS 40
#define LONGEST_NS ((UINT64_C(1) << TIME_BITS) - 1)

static uint64_t empty_bucket(uint64_t frame) {
    return frame << TIME_BITS;
}

/* Positive if the bucket has moved on to a later frame, and negative if it has not come to this. */
static int64_t bucket_lead(uint64_t bucket, uint64_t frame) {
    return (int64_t)((bucket & ~LONGEST_NS) - empty_bucket(frame));
}

static uint64_t time_in(uint64_t bucket, uint64_t frame) {
    return bucket_lead(bucket, frame) == 0 ? bucket & LONGEST_NS : 0;
}

static _Atomic uint64_t *bucket_of(record_region *region, unsigned index, uint64_t frame) {
    assert(index < WIRE_MAX_TRACKS);
    return &region->tracks.buckets[index][frame % TRACK_BUCKETS];
}

void fwi_tracks_prepare(record_region *region, unsigned index) {
    for (uint64_t i = 0; i < TRACK_BUCKETS; i++) {
        POKE(*bucket_of(region, index, i),
             empty_bucket(PEEK(region->recorder.number) - TRACK_BUCKETS));
    }
    state_include(&region->recorder, STATE_HAS_TRACKS);
}

static bool add_time(_Atomic uint64_t *bucket, uint64_t frame, uint64_t ns) {
    uint64_t seen = PEEK(*bucket);
    while (bucket_lead(seen, frame) <= 0) {
        uint64_t before = time_in(seen, frame);
        uint64_t sum = ns < LONGEST_NS - before ? before + ns : LONGEST_NS;
        if (atomic_compare_exchange_weak(bucket, &seen, empty_bucket(frame) | sum)) {
            return true;
        }
    }
    return false;
}

void fw_track_add_to(fw_client *fw, fw_id track, uint64_t frame, uint64_t ns) {
    if (!fw || !check_id(fw, KIND_TRACK, track, "fw_track_add")) {
        return;
    }
    unsigned index = index_of(KIND_TRACK, track);
    uint64_t lateness = PEEK(fw->recorder.number) - frame;
    if (lateness > 0 && !PEEK(fw->tracks.comes_late[index])) {
        POKE(fw->tracks.comes_late[index], true);
    }
    if (lateness > TRACK_LATE_FRAMES) {
        fwi_misuse(fw, MISUSE_LATE_TRACK, fw->session.names[KIND_TRACK][index].text);
    }
    if (lateness > TRACK_LATE_FRAMES || !add_time(bucket_of(fw, index, frame), frame, ns) ||
        frame < PEEK(fw->tracks.sent_frames)) {
        atomic_fetch_add(&fw->tracks.dropped, 1);
    }
}

void fw_track_add(fw_client *fw, fw_id track, uint64_t ns) {
    fw_track_add_to(fw, track, client_is_usable(fw) ? PEEK(fw->recorder.number) : 0, ns);
}

static size_t track_offset(const frame_record *record) {
    return (size_t)record->head.phase_count + record->head.counter_count;
}

void fwi_tracks_finish_frame(record_region *region, bool recorded, uint64_t position) {
    record_ring *ring = &region->recorder.ring;
    uint64_t *places = region->tracks.record_places;
    uint64_t number = PEEK(region->recorder.number);
    places[number % TRACK_BUCKETS] = recorded ? position + 1 : 0;

    uint64_t sealed = number - TRACK_LATE_FRAMES;
    uint64_t place = places[sealed % TRACK_BUCKETS];
    bool intact = place != 0 && position + RING_SLACK_WORDS - place < ring->mask - RING_SLACK_WORDS;
    frame_record *record = intact ? ring_at(region, place - 1) : NULL;
    for (unsigned i = 0; i < name_count(&region->recorder, KIND_TRACK); i++) {
        /* The record comes first: a sender that finds the bucket moved on looks there. */
        _Atomic uint64_t *bucket = bucket_of(region, i, sealed);
        uint64_t seen = PEEK(*bucket);
        do {
            if (record && i < record->head.track_count) {
                record->values[track_offset(record) + i] = time_in(seen, sealed);
            }
        } while (
            !atomic_compare_exchange_weak(bucket, &seen, empty_bucket(sealed + TRACK_BUCKETS)));
    }
}

void fwi_tracks_restart_frame(record_region *region) {
    uint64_t number = PEEK(region->recorder.number);
    for (unsigned i = 0; i < name_count(&region->recorder, KIND_TRACK); i++) {
        POKE(*bucket_of(region, i, number), empty_bucket(number));
    }
}

uint64_t fwi_track_ns(record_region *region, const frame_record *record, unsigned index) {
    uint64_t bucket = atomic_load(bucket_of(region, index, record->number));
    if (bucket_lead(bucket, record->number) > 0 ||
        atomic_load(&region->recorder.number) > record->number + TRACK_LATE_FRAMES) {
        return record->values[track_offset(record) + index];
    }
    /* The frame leaves early, as in a flush. No time yet from a late track does not mean none. */
    uint64_t ns = time_in(bucket, record->number);
    return ns == 0 && PEEK(region->tracks.comes_late[index]) ? UNKNOWN_VALUE : ns;
}
