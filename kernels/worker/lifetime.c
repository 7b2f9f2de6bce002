#include "kernels/worker/lifetime.h"

#include "kernels/spec/message.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* A worker that was started by hand or under a debugger shares a group that is not its to end. */
static bool leads_group(void) {
    return getpgrp() == getpid();
}

static void die_with_group(int signal_number) {
    (void)signal_number;
    if (leads_group()) {
        kill(0, SIGKILL);
    }
    _exit(EXIT_FAILURE);
}

bool lifetime_begin(void) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    /* Batch systems and terminals have uses of their own for the classic signals. */
    int parent_died = SIGRTMIN;
    const struct sigaction action = {.sa_handler = die_with_group};
    sigaction(parent_died, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
    signal(SIGCHLD, SIG_DFL);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    prctl(PR_SET_PDEATHSIG, parent_died);

    /* A death before that call sends no signal, but it has closed the socket. */
    struct pollfd channel = {.fd = MESSAGE_FD};
    return poll(&channel, 1, 0) <= 0;
}

void lifetime_end(void) {
    if (leads_group()) {
        signal(SIGTERM, SIG_IGN);
        kill(0, SIGTERM);
    }
}
