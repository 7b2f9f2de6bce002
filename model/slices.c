#include "model/slices.h"

#include "base/json.h"
#include "base/median.h"
#include "base/text.h"

#include <string.h>

static const struct {
    const char *code;
    const char *text;
} grounds[GROUND_COUNT] = {
    [GROUND_CARRY_OVER] = {"carry_over", "one level's caches and clocks may reach the next"},
    [GROUND_HARMLESS] = {"harmless", "copies of page-locked memory leave nothing to the next level"},
    [GROUND_NEEDS_TRIAL] = {"no_trial", "there are too few repetitions or warm-ups for a trial of slices"},
    [GROUND_TRIAL_PASSED] = {"trial_passed", "a trial showed that no level changes the next"},
    [GROUND_TRIAL_FAILED] = {"trial_failed", "a trial could not rule out that one level changes the next"},
    [GROUND_ASKED] = {"asked", "the scenario says so"},
    [GROUND_SHARED_STATE] = {"shared_state", "setting one level up may change what another finds"},
    [GROUND_OWN_PROCESSES] = {"own_processes", "a level needs fresh processes while it runs"},
    [GROUND_MIXED] = {"mixed", "a program must not find another level's context on its GPU"},
    [GROUND_TOO_MANY] = {"too_many", "there are too many levels to set up together"},
    [GROUND_NO_ROOM] = {"no_room", "a level could not run while the others were set up"},
    [GROUND_LEFT_RUNNING] = {"left_running", "a program leaves processes running"},
};

const char *ground_text(Ground ground) {
    return grounds[ground].text;
}

void interleaving_record(Interleaving interleaving, json_t *conditions) {
    json_put_text(conditions, "interleave", interleaving.in_slices ? "slices" : "blocks");
    json_put_text(conditions, "interleave_reason", grounds[interleaving.ground].code);
}

bool interleaving_read(const json_t *conditions, Interleaving *interleaving) {
    for (Ground ground = 0; ground < GROUND_COUNT; ground++) {
        if (text_equal(json_text_at(conditions, "interleave_reason"), grounds[ground].code)) {
            *interleaving =
                (Interleaving){text_equal(json_text_at(conditions, "interleave"), "slices"), ground};
            return true;
        }
    }
    return false;
}

static json_int_t number_at(const json_t *pair, size_t index) {
    return json_integer_value(json_array_get(pair, index));
}

void slices_note(json_t *sizes, size_t repetitions) {
    json_t *last = json_array_get(sizes, json_array_size(sizes) - 1);
    if (number_at(last, 1) == (json_int_t)repetitions) {
        json_integer_set(json_array_get(last, 0), number_at(last, 0) + 1);
    } else {
        json_array_append_new(sizes, json_pack("[i,I]", 1, (json_int_t)repetitions));
    }
}

Slices slices_cut(Arena *arena, const json_t *sizes, const double *values, size_t count) {
    if (!sizes || count == 0) {
        return (Slices){0};
    }
    Arena scratch = {0};
    double *sorted = memcpy(ARENA_NEW(&scratch, double, count), values, count * sizeof *values);
    Slices slices = {0};
    size_t done = 0;
    for (size_t i = 0; i < json_array_size(sizes); i++) {
        const json_t *pair = json_array_get(sizes, i);
        json_int_t size = number_at(pair, 1);
        for (json_int_t left = number_at(pair, 0); left > 0 && size > 0 && done < count; left--) {
            size_t taken = (size_t)size < count - done ? (size_t)size : count - done;
            *ARENA_PUSH(arena, slices.medians, slices.count) = median(sorted + done, taken);
            done += taken;
        }
    }
    arena_clear(&scratch);
    return done == count ? slices : (Slices){0};
}
