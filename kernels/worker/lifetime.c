#include "kernels/worker/lifetime.h"

#include "kernels/protocol/message.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* 0 unless all of `name` is digits. strtol is not safe in a signal handler. */
static pid_t process_named(const char *name) {
    pid_t pid = 0;
    for (; *name >= '0' && *name <= '9'; name++) {
        pid = 10 * pid + (*name - '0');
    }
    return *name ? 0 : pid;
}

/* Returns how many it reached. Not every kernel lists a process's children, but only a child can be waited
 * for, and its number is not given away before that. */
static int kill_children(void) {
    int folder = open("/proc", O_DIRECTORY | O_CLOEXEC);
    int count = 0;
    struct dirent64 entries[16];
    for (ssize_t bytes = 0; (bytes = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t offset = 0; offset < bytes;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + offset);
            pid_t pid = process_named(entry->d_name);
            pid_t ended = pid > 0 ? waitpid(pid, NULL, WNOHANG) : -1;
            count += ended > 0 || (ended == 0 && kill(pid, SIGKILL) == 0);
            offset += entry->d_reclen;
        }
    }
    close(folder);
    return count;
}

void lifetime_adopt_orphans(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

/* A pass kills only direct children. Their children then become ours, and the next pass kills those. */
void lifetime_kill_descendants(void) {
    enum { MAX_PASSES = 2000, PAUSE_MS = 1 };
    int adopts = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &adopts);
    for (int pass = 0; adopts && pass < MAX_PASSES; pass++) {
        pid_t ended = waitpid(-1, NULL, WNOHANG);
        if (ended < 0 || (kill_children() == 0 && ended == 0)) {
            return;
        }
        poll(NULL, 0, PAUSE_MS);
    }
}

bool lifetime_has_descendants(void) {
    int adopts = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &adopts);
    pid_t ended = adopts ? 1 : -1;
    while (ended > 0) {
        ended = waitpid(-1, NULL, WNOHANG);
    }
    return ended == 0;
}

/* A worker that was started by hand or under a debugger shares a group that is not its to end. */
static bool leads_group(void) {
    return getpgrp() == getpid();
}

static void die_with_group(int signal_number) {
    (void)signal_number;
    lifetime_kill_descendants();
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

    /* If the runner died before the signal was asked for, none comes, but its end of the socket is closed. */
    struct pollfd channel = {.fd = MESSAGE_FD};
    return poll(&channel, 1, 0) <= 0;
}

void lifetime_end(void) {
    if (leads_group()) {
        signal(SIGTERM, SIG_IGN);
        kill(0, SIGTERM);
    }
}
