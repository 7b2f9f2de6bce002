#include "runner/trace/folder.h"

#include "base/file.h"
#include "kernels/protocol/trace_folder.h"
#include "runner/process/home.h"
#include "runner/trace/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *other_injection(char *const *environment) {
    static const char start[] = "CUDA_INJECTION64_PATH=";
    for (; *environment; environment++) {
        if (strncmp(*environment, start, strlen(start)) == 0 && (*environment)[strlen(start)]) {
            return *environment;
        }
    }
    return NULL;
}

bool trace_folder_open(Arena *arena, char *const *environment, TraceFolder *folder, Error *error) {
    static const char *const names[] = {AUDITOR_LIBRARY, TRACER_LIBRARY};
    *folder = (TraceFolder){0};
    if (!scratch_open(arena, "trace", &folder->scratch, error)) {
        return false;
    }
    if (other_injection(environment)) {
        folder->obstacle = TRACE_CUPTI_IN_USE;
        folder->cause = arena_printf(arena, "a tool has set %s", other_injection(environment));
    }
    for (size_t i = 0; !folder->obstacle && i < COUNT_OF(names); i++) {
        const char *library = home_library(arena, names[i]);
        if (!library) {
            folder->obstacle = TRACE_NO_TRACER;
            folder->cause = arena_printf(arena, "this build or installation has no %s", names[i]);
        } else if (symlink(library, file_path_from(arena, folder->scratch.path, names[i])) != 0) {
            folder->obstacle = TRACE_DAMAGED;
            folder->cause = arena_printf(arena, "no link to the tracer can be made (%s)", strerror(errno));
        }
    }
    return true;
}

static bool read_header(const char *path, FileHeader *header) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = descriptor >= 0 && read(descriptor, header, sizeof *header) == sizeof *header;
    if (descriptor >= 0) {
        close(descriptor);
    }
    return ok;
}

static bool ask_to_finish(const char *path) {
    const uint32_t yes = 1;
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = descriptor >= 0 &&
              pwrite(descriptor, &yes, sizeof yes, offsetof(FileHeader, must_finish)) == sizeof yes;
    if (descriptor >= 0) {
        close(descriptor);
    }
    return ok;
}

static bool owes_records(const char *path) {
    FileHeader header;
    return read_header(path, &header) && header.cuda_start_ns && !header.problem && !header.is_flushed;
}

void trace_folder_stop(TraceFolder *folder) {
    enum { PATIENCE_MS = 500, PAUSE_MS = 5 };
    folder->stopped_ns = trace_now_ns();
    Arena arena = {0};
    TextList files = trace_folder_files(&arena, folder->scratch.path);
    for (size_t i = 0; i < files.count; i++) {
        files.items[i] =
            owes_records(files.items[i]) && ask_to_finish(files.items[i]) ? files.items[i] : NULL;
    }
    int waited_ms = 0;
    for (size_t i = 0; i < files.count; i++) {
        for (; files.items[i] && waited_ms < PATIENCE_MS && owes_records(files.items[i]);
             waited_ms += PAUSE_MS) {
            poll(NULL, 0, PAUSE_MS);
        }
    }
    arena_clear(&arena);
}

static uint64_t start_of(const char *path) {
    FileHeader header;
    return read_header(path, &header) ? header.start_ns : 0;
}

typedef struct {
    const char *path;
    uint64_t start_ns;
} Entry;

static int compare_entries(const void *a, const void *b) {
    uint64_t left = ((const Entry *)a)->start_ns;
    uint64_t right = ((const Entry *)b)->start_ns;
    return (left > right) - (left < right);
}

static void add_processes(TraceBuilder *builder, const char *folder) {
    TextList files = trace_folder_files(&builder->scratch, folder);
    Entry *entries = ARENA_NEW(&builder->scratch, Entry, files.count);
    for (size_t i = 0; i < files.count; i++) {
        entries[i] = (Entry){files.items[i], start_of(files.items[i])};
    }
    qsort(entries, files.count, sizeof *entries, compare_entries);
    Symbols *symbols = symbols_open();
    for (size_t i = 0; i < files.count; i++) {
        Arena arena = {0};
        Error error;
        size_t size_bytes = 0;
        const char *bytes = file_read(&arena, entries[i].path, TRACE_FILE_MAX_BYTES, &size_bytes, &error);
        if (bytes) {
            process_add(builder, bytes, size_bytes, symbols);
        } else {
            builder_problem(builder, TRACE_DAMAGED, error.message);
        }
        arena_clear(&arena);
    }
    symbols_close(symbols);
}

static bool has_used_cuda(const Trace *trace) {
    for (size_t i = 0; i < trace->process_count; i++) {
        if (!isnan(trace->processes[i].cuda_start_s)) {
            return true;
        }
    }
    return false;
}

Trace *trace_folder_read(Arena *arena, const TraceFolder *folder, TraceEnd unless_ended) {
    TracedRun run = trace_folder_read_run(folder->scratch.path);
    TraceSummary summary = {.end = run.end, .status = run.status};
    if (!run.start_ns || !run.end_ns) {
        summary = (TraceSummary){.end = unless_ended, .status = unless_ended == TRACE_SIGNALED ? SIGKILL : 0};
        run.end_ns = folder->stopped_ns ? folder->stopped_ns : trace_now_ns();
    }
    summary.wall_s =
        run.start_ns && run.end_ns > run.start_ns ? (double)(run.end_ns - run.start_ns) / 1e9 : 0;
    TraceBuilder builder;
    builder_start(&builder, arena, run.start_ns, &summary);
    builder_problem(&builder, run.start_ns ? TRACE_NO_PROBLEM : TRACE_NOT_STARTED,
                    "the program did not start");
    builder_problem(&builder, folder->obstacle, folder->cause);
    add_processes(&builder, folder->scratch.path);
    if (!has_used_cuda(builder.trace)) {
        builder_problem(&builder, TRACE_NO_CUDA_USE, "none of its processes started the driver");
    }
    return builder_finish(&builder);
}
