#include "kernels/worker/serve.h"

#include "kernels/worker/lifetime.h"
#include "kernels/worker/measure.h"
#include "kernels/worker/prepare.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

/* Takes over `line`. */
static bool send_line(char *line) {
    bool sent = dprintf(MESSAGE_FD, "%s", line) >= 0;
    free(line);
    return sent;
}

static bool survey(void) {
    Arena arena = {0};
    MachineFacts *facts = facts_new(&arena);
    gpu_survey(&arena, facts);
    bool sent = send_line(survey_encode(facts));
    arena_clear(&arena);
    /* While it waits for the channel's end, the driver stays started. */
    char unused = 0;
    return sent && read(MESSAGE_FD, &unused, 1) >= 0;
}

static char *prepare_variant(const char *line) {
    Arena arena = {0};
    Error error;
    Job job;
    Outcome outcome = {.status = OUTCOME_FAILED, .reason = error.message, .ends_worker = true};
    if (job_decode(&arena, line, &job, &error)) {
        outcome = prepare(&arena, &job);
    }
    char *answer = outcome_encode(&outcome, 0);
    arena_clear(&arena);
    return answer;
}

/* Returns whether the process is fit for another request. */
static bool answer(WorkerState *worker, bool prepares, const char *line) {
    bool ends_worker = false;
    return send_line(prepares ? prepare_variant(line) : measure(worker, line, &ends_worker)) && !ends_worker;
}

static bool serve(bool prepares) {
    FILE *jobs = fdopen(MESSAGE_FD, "r");
    if (!jobs) {
        perror("gpuexp-worker: cannot read jobs");
        return false;
    }
    WorkerState worker = {0};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, jobs) > 0 && answer(&worker, prepares, line)) {
    }
    if (worker.lost_gpu) {
        lifetime_end();
        _exit(EXIT_SUCCESS); /* any call of CUDA, also from an exit handler, might wait for ever */
    }
    free(line);
    worker_close(&worker);
    fclose(jobs);
    return true;
}

int worker_main(const char *mode) {
    bool surveys = strcmp(mode, "survey") == 0;
    bool prepares = strcmp(mode, "prepare") == 0;
    bool serves = strcmp(mode, "serve") == 0;
    if (!(surveys || prepares || serves) || fcntl(MESSAGE_FD, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("gpuexp-worker is started by gpuexp, and does nothing by itself. Try `gpuexp --help`.\n",
              stderr);
        return EXIT_USAGE;
    }
    bool ok = lifetime_begin() && (surveys ? survey() : serve(prepares));
    lifetime_end();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
