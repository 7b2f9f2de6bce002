/* Ctrl-C, SIGTERM, SIGHUP and SIGUSR1 as a flag, so that a run can keep what it measured. */
#pragma once

/* From now on, those signals only raise the flag. One that was ignored, as under nohup, stays so. */
void signals_catch(void);

/* The signal that came, or 0. */
int signals_caught(void);

/* Slurm signals every process of a job, so a worker may die of a stop that has yet to reach us.
 * Inside a job, this waits up to a second for it. */
void signals_await_slurm(void);
