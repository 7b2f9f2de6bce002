#include "runner/process/worker.h"

#include "base/clock.h"
#include "kernels/protocol/message.h"
#include "runner/process/home.h"
#include "runner/process/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TAIL_BYTES = 600, READ_BYTES = 1 << 16, EXIT_WAIT_S = 10 };

static const double hurried_wait_s = 0.4;

struct WorkerProcess {
    pid_t pid; /* 0 once it was ended */
    int socket;
    int output;                /* its standard output and error; -1 after their end */
    char tail[TAIL_BYTES + 1]; /* the last of that output */
    bool is_attached;
    const char *unsent; /* of the request */
    Watch watch;
    char *line;
    size_t line_bytes;
    size_t line_capacity;
};

static int spawn(const char *const *arguments, const WorkerCommand *command, int socket, int output,
                 pid_t *pid) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&files, socket, MESSAGE_FD);
    /* Reading a terminal would stop the worker's group, which is not in the foreground. */
    if (!command->is_attached || isatty(STDIN_FILENO)) {
        posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    }
    posix_spawn_file_actions_addchdir_np(&files, command->folder);

    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    int status =
        posix_spawnp(pid, arguments[0], &files, &attributes, (char *const *)arguments, command->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return status;
}

static void release(WorkerProcess *worker) {
    close(worker->socket);
    close(worker->output);
    free(worker->line);
    free(worker);
}

WorkerProcess *worker_start(const WorkerCommand *command, Error *error) {
    Arena arena = {0};
    const char *program = home_path(&arena, command->program ? command->program : "gpuexp-worker");
    const char *script = command->interpreter ? home_library(&arena, command->script) : NULL;
    const char *interpreted[] = {command->interpreter, script ? script : command->script, command->mode,
                                 NULL};
    const char **arguments =
        command->interpreter ? interpreted : (const char *[]){program, command->mode, NULL};
    WorkerProcess *worker = calloc(1, sizeof *worker);
    int sockets[2] = {-1, -1};
    int output[2] = {-1, -1};
    bool ready = worker && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                 pipe2(output, O_CLOEXEC) == 0;
    int status = ready ? spawn(arguments, command, sockets[1], output[1], &worker->pid) : errno;
    close(sockets[1]);
    close(output[1]);
    if (worker) {
        worker->socket = sockets[0];
        worker->output = output[0];
        worker->is_attached = command->is_attached;
        fcntl(worker->output, F_SETFL, O_NONBLOCK);
    }
    if (!ready || status != 0) {
        error_set(error, "cannot start %s%s in %s: %s", command->interpreter ? "the interpreter " : "",
                  arguments[0], command->folder, strerror(status));
        if (worker) {
            release(worker);
        }
        worker = NULL;
    }
    arena_clear(&arena);
    return worker;
}

/* Returns whether there was any. */
static bool read_output(WorkerProcess *worker) {
    char text[TAIL_BYTES + READ_BYTES];
    size_t bytes = strlen(worker->tail);
    memcpy(text, worker->tail, bytes);
    ssize_t added = read(worker->output, text + bytes, READ_BYTES);
    if (added == 0) {
        close(worker->output);
        worker->output = -1;
    }
    if (added <= 0) {
        return false;
    }
    if (worker->is_attached) {
        fwrite(text + bytes, 1, (size_t)added, stderr);
    }
    bytes += (size_t)added;
    size_t kept = bytes < TAIL_BYTES ? bytes : TAIL_BYTES;
    memcpy(worker->tail, text + bytes - kept, kept);
    worker->tail[kept] = '\0';
    return true;
}

/* Leaves the process unreaped, so that no other can take its number before its group is ended. */
static bool wait_for_exit(WorkerProcess *worker, double patience_s, siginfo_t *end) {
    double started_s = clock_monotonic_s();
    for (;;) {
        *end = (siginfo_t){0};
        read_output(worker);
        if (waitid(P_PID, (id_t)worker->pid, end, WEXITED | WNOHANG | WNOWAIT) != 0 || end->si_pid != 0) {
            return true;
        }
        if (clock_monotonic_s() - started_s >=
            (signals_caught() ? fmin(patience_s, hurried_wait_s) : patience_s)) {
            return false;
        }
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
    }
}

/* Returns whether the worker ended by itself in time, and then how. SIGPIPE lets it kill the descendants
 * that left its group. One that is stuck in the driver may outlast even SIGKILL, and is left behind. */
static bool end_group(WorkerProcess *worker, double patience_s, siginfo_t *end) {
    siginfo_t killed;
    bool by_itself = wait_for_exit(worker, patience_s, end);
    if (!by_itself) {
        kill(worker->pid, SIGPIPE);
        kill(worker->pid, SIGCONT); /* a program that reads the terminal stops its whole group */
        wait_for_exit(worker, EXIT_WAIT_S, &killed);
    }
    kill(-worker->pid, SIGKILL);
    wait_for_exit(worker, EXIT_WAIT_S, &killed);
    waitpid(worker->pid, NULL, WNOHANG);
    read_output(worker); /* one read empties a pipe */
    worker->pid = 0;
    return by_itself;
}

static void describe_end(const WorkerProcess *worker, bool by_itself, const siginfo_t *end, Error *error) {
    if (!by_itself) {
        error_set(error, "the worker hung and was killed");
    } else if (end->si_code == CLD_EXITED) {
        error_set(error, "the worker exited with status %d", end->si_status);
    } else if (end->si_status == SIGKILL) {
        error_set(error,
                  "the worker was killed (signal 9), which is what the kernel does when memory runs out");
    } else {
        error_set(error, "the worker crashed with signal %d (%s)", end->si_status, strsignal(end->si_status));
    }
    if (*worker->tail) {
        error_set(error, "%s: %s", error->message, worker->tail);
    }
}

typedef enum {
    REPLY_PARTIAL,
    REPLY_COMPLETE,
    REPLY_ENDED,
    REPLY_TOO_LONG,
    REPLY_LATE,
    REPLY_INTERRUPTED
} Reply;

static Reply read_reply(WorkerProcess *worker) {
    if (worker->line_capacity - worker->line_bytes <= READ_BYTES) {
        size_t capacity = 2 * (worker->line_bytes + READ_BYTES);
        char *line = worker->line_bytes < MESSAGE_MAX_BYTES ? realloc(worker->line, capacity) : NULL;
        if (!line) {
            return REPLY_TOO_LONG;
        }
        worker->line = line;
        worker->line_capacity = capacity;
    }
    ssize_t bytes = recv(worker->socket, worker->line + worker->line_bytes, READ_BYTES, MSG_DONTWAIT);
    if (bytes <= 0) {
        return bytes < 0 && (errno == EAGAIN || errno == EINTR) ? REPLY_PARTIAL : REPLY_ENDED;
    }
    worker->line_bytes += (size_t)bytes;
    worker->line[worker->line_bytes] = '\0';
    return worker->line[worker->line_bytes - 1] == '\n' ? REPLY_COMPLETE : REPLY_PARTIAL;
}

/* Waits for up to half a second until one of the workers has bytes to move. `files` has two for each. */
static void wait_for_bytes(WorkerProcess *const *workers, size_t count, struct pollfd *files) {
    double wait_s = signals_caught() ? 0 : 0.5;
    for (size_t i = 0; i < count; i++) {
        const WorkerProcess *worker = workers[i];
        files[2 * i] = files[2 * i + 1] = (struct pollfd){.fd = -1};
        if (worker) {
            files[2 * i] = (struct pollfd){worker->socket, *worker->unsent ? POLLIN | POLLOUT : POLLIN, 0};
            files[2 * i + 1] = (struct pollfd){worker->output, POLLIN, 0};
            wait_s = fmin(wait_s, worker->watch.deadline_s - clock_monotonic_s());
        }
    }
    poll(files, 2 * count, (int)ceil(1000 * fmax(0, wait_s)));
}

/* Moves whatever bytes can move. */
static Reply exchange(WorkerProcess *worker, const struct pollfd *files) {
    if (files[1].revents) {
        read_output(worker);
    }
    if (files[0].revents & POLLOUT) {
        ssize_t sent =
            send(worker->socket, worker->unsent, strlen(worker->unsent), MSG_DONTWAIT | MSG_NOSIGNAL);
        worker->unsent += sent > 0 ? sent : 0;
    }
    size_t bytes_before = worker->line_bytes;
    Reply reply = files[0].revents & ~POLLOUT ? read_reply(worker) : REPLY_PARTIAL;
    if (reply != REPLY_PARTIAL) {
        read_output(worker); /* what it wrote before its answer comes before anything that we print */
        return reply;
    }
    /* The deadline is not enforced while an answer is still arriving. The worker may have been in time, and
     * gpuexp itself suspended. */
    if (worker->line_bytes == bytes_before && clock_monotonic_s() >= worker->watch.deadline_s) {
        return REPLY_LATE;
    }
    if (worker->watch.tick) {
        worker->watch.tick(worker->watch.context);
    }
    return signals_caught() ? REPLY_INTERRUPTED : REPLY_PARTIAL;
}

static void give_up(WorkerProcess *worker, Reply reply, Error *error) {
    if (worker->watch.before_kill && (reply == REPLY_LATE || reply == REPLY_INTERRUPTED)) {
        worker->watch.before_kill(worker->watch.kill_context);
    }
    siginfo_t end;
    bool by_itself = end_group(worker, reply == REPLY_ENDED ? EXIT_WAIT_S : 0, &end);
    if (reply == REPLY_ENDED) {
        describe_end(worker, by_itself, &end, error);
    } else if (reply == REPLY_TOO_LONG) {
        error_set(error, "the worker's answer is too long; use fewer repetitions or metrics");
    } else if (reply == REPLY_INTERRUPTED) {
        error_set(error, "interrupted");
    } else {
        error_set(error, "timed out after %g s; raise `timeout` if it needs longer", worker->watch.timeout_s);
    }
}

void worker_send(WorkerProcess *worker, const char *request, const Watch *watch) {
    worker->unsent = request ? request : "";
    worker->watch = *watch;
    worker->line_bytes = 0;
    worker->tail[0] = '\0';
}

const char *worker_await(WorkerProcess *const *workers, size_t count, size_t *which, Error *error) {
    Arena arena = {0};
    struct pollfd *files = ARENA_NEW(&arena, struct pollfd, 2 * count);
    Reply reply = REPLY_PARTIAL;
    while (reply == REPLY_PARTIAL) {
        wait_for_bytes(workers, count, files);
        for (size_t i = 0; reply == REPLY_PARTIAL && i < count; i++) {
            reply = workers[i] ? exchange(workers[i], &files[2 * i]) : REPLY_PARTIAL;
            *which = i;
        }
    }
    arena_clear(&arena);
    if (reply == REPLY_COMPLETE) {
        return workers[*which]->line;
    }
    give_up(workers[*which], reply, error);
    return NULL;
}

const char *worker_ask(WorkerProcess *worker, const char *request, const Watch *watch, Error *error) {
    size_t which = 0;
    worker_send(worker, request, watch);
    return worker_await(&worker, 1, &which, error);
}

bool worker_stop(WorkerProcess *worker, Error *error) {
    if (!worker) {
        return true;
    }
    bool ok = true;
    if (worker->pid) {
        siginfo_t end;
        shutdown(worker->socket, SHUT_WR);
        bool by_itself = end_group(worker, EXIT_WAIT_S, &end);
        ok = signals_caught() || (by_itself && end.si_code == CLD_EXITED && end.si_status == 0);
        if (!ok) {
            describe_end(worker, by_itself, &end, error);
        }
    }
    release(worker);
    return ok;
}
