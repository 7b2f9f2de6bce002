#include "runner/run/turns.h"

#include "base/clock.h"

#include <math.h>
#include <string.h>

/* Far shorter than what disturbs a host, and far longer than a request and its answer. */
static const double slice_s = 1e-3;

/* However short the work is, a round's ratio rests on this many pairs if it has the repetitions. */
enum { LEAST_TURNS = 16 };

Turns *turns_create(WorkerPool *pool, Arena *arena, Task *const *tasks, size_t count) {
    Turns *turns = ARENA_NEW(arena, Turns, 1);
    *turns = (Turns){pool, arena, .count = count};
    for (size_t i = 0; i < count; i++) {
        const Method *method = &tasks[i]->cell->level->workload->method;
        turns->players[i] = (Player){tasks[i], .job = workers_job(pool, arena, tasks[i], method)};
    }
    return turns;
}

static bool has_context_on(const Task *task, const GpuFacts *gpu) {
    const Placement *placement = task->cell->placement;
    for (size_t i = 0; i < placement->gpu_count && !task_starts_programs(task); i++) {
        if (placement->gpus[i] == gpu) {
            return true;
        }
    }
    return false;
}

static size_t count_siblings(const Turns *turns, const Player *own) {
    size_t count = 0;
    for (const Player *other = turns->players; other < turns->players + turns->count; other++) {
        const Player *first = turns->players;
        while (first->task->slot.process != other->task->slot.process) {
            first++;
        }
        count += first == other && other->task->slot.process != own->task->slot.process &&
                 has_context_on(other->task, own->job.gpu);
    }
    return count;
}

static bool end(Turns *turns, TurnsState state, Ground ground) {
    turns->state = state;
    turns->ground = ground;
    workers_clear(turns->pool);
    return false;
}

/* A GPU in exclusive mode refuses a second context at the set-up. Memory can run out at any step, and CUDA,
 * Python and the workloads all say so in these words. */
static bool may_be_crowded(const CellRequest *request, const char *reason) {
    return (request->job && request->cell > 0) || strstr(reason, "out of memory") ||
           strstr(reason, "not enough");
}

/* The answer lives in `arena`. */
static bool ask(Turns *turns, Arena *arena, CellRequest request) {
    if (turns->state != TURNS_GOING) {
        return false;
    }
    Player *player = &turns->players[request.cell];
    if (!request.job && !workers_have(turns->pool, player->task)) {
        return end(turns, TURNS_PARTED,
                   GROUND_NO_ROOM); /* the check of another cell took the process along */
    }
    request.siblings = count_siblings(turns, player);
    double timeout_s = player->task->active->method->timeout_s;
    double start_s = clock_monotonic_s();
    const Watch watch = {start_s + timeout_s - player->used_s, timeout_s, progress_tick,
                         .context = turns->pool->progress};
    player->outcome = workers_ask(turns->pool, arena, player->task, &player->job, &request, &watch);
    player->used_s += clock_monotonic_s() - start_s;
    if (player->outcome.status != OUTCOME_OK) {
        player->outcome = (Outcome){.status = player->outcome.status,
                                    .reason = arena_text(turns->arena, player->outcome.reason),
                                    .wrong_result = player->outcome.wrong_result};
        turns->culprit = request.cell;
        bool crowded = player->used_s < timeout_s && !task_starts_programs(player->task) &&
                       may_be_crowded(&request, player->outcome.reason);
        return end(turns, crowded ? TURNS_CROWDED : TURNS_FAILED, GROUND_NO_ROOM);
    }
    return !player->outcome.left_running || end(turns, TURNS_PARTED, GROUND_LEFT_RUNNING);
}

/* Every set-up comes before any warm-up, so that no cell cools down during that of another. */
bool turns_open(Turns *turns) {
    size_t processes[MAX_OPEN_CELLS];
    for (size_t i = 0; i < turns->count; i++) {
        processes[i] = turns->players[i].task->slot.process;
    }
    workers_keep(turns->pool, processes, turns->count);
    for (size_t i = 0; i < turns->count; i++) {
        ask(turns, turns->arena, (CellRequest){i, .job = &turns->players[i].job});
    }
    for (size_t i = 0; i < turns->count; i++) {
        ask(turns, turns->arena, (CellRequest){i, .warms_up = true});
    }
    return turns->state == TURNS_GOING;
}

static bool take(Turns *turns, Arena *arena, size_t player, size_t repetitions) {
    turns->players[player].timed += repetitions;
    return ask(turns, arena, (CellRequest){player, .slice = repetitions});
}

bool turns_take(Turns *turns, size_t player, size_t repetitions) {
    return take(turns, turns->arena, player, repetitions);
}

bool turns_close(Turns *turns) {
    for (size_t i = 0; i < turns->count; i++) {
        ask(turns, turns->arena, (CellRequest){i, .closes = true});
    }
    return turns->state == TURNS_GOING;
}

/* A player's slices, and where it stood when their size was last chosen. */
typedef struct {
    size_t size;
    json_t *sizes;
    size_t timed;
    double spent_s;
} Pace;

/* Chooses sizes with which the players that have not had enough would end in the same turn. */
static void choose_sizes(const Turns *turns, Pace *paces, size_t turns_taken) {
    double left[MAX_OPEN_CELLS];
    double fewest = INFINITY;
    double longest_s = 0;
    for (size_t i = 0; i < turns->count; i++) {
        const Player *player = &turns->players[i];
        double spent_s = player->outcome.spent_s;
        left[i] = 0;
        if (!player->outcome.has_enough) {
            double each_s = fmax(spent_s - paces[i].spent_s, 1e-9) / (double)(player->timed - paces[i].timed);
            double wanted = fmax((double)player->job.repetitions - (double)player->timed,
                                 (player->job.min_time_s - spent_s) / each_s);
            left[i] = fmax(1, fmin(wanted, (double)(MAX_REPETITIONS - player->timed)));
            fewest = fmin(fewest, left[i]);
            longest_s = fmax(longest_s, task_starts_programs(player->task) ? INFINITY : left[i] * each_s);
        }
        paces[i].timed = player->timed;
        paces[i].spent_s = spent_s;
    }
    double turns_left = fmin(fewest, fmax(longest_s / slice_s, fmax(1, LEAST_TURNS - (double)turns_taken)));
    for (size_t i = 0; i < turns->count; i++) {
        paces[i].size = (size_t)fmax(1, round(left[i] / turns_left));
    }
}

/* The first turn shows each pace. Sizes are then chosen whenever the turns have doubled, which corrects a
 * slow start and keeps the record of them short. */
void turns_measure(Turns *turns) {
    Pace paces[MAX_OPEN_CELLS];
    for (size_t i = 0; i < turns->count; i++) {
        paces[i] = (Pace){.size = 1, .sizes = arena_json(turns->arena, json_array())};
    }
    bool goes_on = turns_open(turns);
    for (size_t turn = 1; goes_on; turn++) {
        Arena scratch = {0};
        goes_on = false;
        for (size_t i = 0; i < turns->count; i++) {
            if (!turns->players[i].outcome.has_enough && take(turns, &scratch, i, paces[i].size)) {
                slices_note(paces[i].sizes, paces[i].size);
                goes_on = goes_on || !turns->players[i].outcome.has_enough;
            }
        }
        arena_clear(&scratch);
        goes_on = goes_on && turns->state == TURNS_GOING;
        if (goes_on && (turn & (turn - 1)) == 0) {
            choose_sizes(turns, paces, turn);
        }
    }
    if (turns_close(turns)) {
        for (size_t i = 0; i < turns->count; i++) {
            json_object_set(turns->players[i].outcome.conditions, SLICES_CONDITION, paces[i].sizes);
        }
    }
}
