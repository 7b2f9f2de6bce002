#include "runner/process/signals.h"

#include "base/arena.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

static volatile sig_atomic_t caught;

static void remember(int number) {
    caught = number;
}

void signals_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGUSR1};
    const struct sigaction action = {.sa_handler = remember, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}

int signals_caught(void) {
    return caught;
}

void signals_await_slurm(void) {
    if (!caught && getenv("SLURM_JOB_ID")) {
        nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
    }
}
