/* Lets the cells of one comparison take turns: all are set up together, in one worker or in several, and each
 * in its turn runs a slice of its repetitions. */
#pragma once

#include "runner/run/measure.h"

typedef enum {
    TURNS_GOING,
    TURNS_FAILED,  /* the culprit's outcome is a failure of its own */
    TURNS_CROWDED, /* the same, but it may be that the other cells were in its way */
    TURNS_PARTED,  /* no cell has failed, but `ground` says why they cannot take turns */
} TurnsState;

typedef struct {
    const Task *task;
    Job job;
    Outcome outcome; /* its latest answer */
    double used_s;   /* of its timeout */
    size_t timed;    /* repetitions so far; once it has enough, at most that many */
} Player;

/* Once the state has left TURNS_GOING, the workers have ended and every further step does nothing. */
typedef struct {
    WorkerPool *pool;
    Arena *arena;
    Player players[MAX_OPEN_CELLS];
    size_t count;
    TurnsState state;
    size_t culprit;
    Ground ground;
} Turns;

/* The steps, for at most MAX_OPEN_CELLS tasks. The jobs may be changed before they are opened. */
Turns *turns_create(WorkerPool *pool, Arena *arena, Task *const *tasks, size_t count);
bool turns_open(Turns *turns);
bool turns_take(Turns *turns, size_t player, size_t repetitions);
bool turns_close(Turns *turns);

/* All steps of a round. If the state is then still TURNS_GOING, each outcome has its cell's samples, and the
 * sizes of its slices among the conditions. */
void turns_measure(Turns *turns);
