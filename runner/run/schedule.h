/* The order of one round. It depends on the seed and the round's number alone. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t cell; /* the caller's numbers, the same in every round */
    size_t comparison;
    size_t process;        /* cells with the same number share a process */
    uint32_t seed;         /* the same for all cells of a comparison */
    uint32_t process_seed; /* the same for all cells of a process */
    uint64_t lots[3];      /* the schedule's own */
} Slot;

/* Shuffles the processes, within each the comparisons, and within each of those the cells.
 * So any cell is as likely to run before another as after it, a process is started once,
 * and the cells that are compared stay close in time. Rounds count from 1, and each even one runs
 * the one before backwards, which cancels a steady drift. */
void schedule_round(Slot *slots, size_t count, size_t round);
