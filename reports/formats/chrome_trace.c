#include "reports/formats/chrome_trace.h"

#include "base/json.h"
#include "base/text.h"
#include "base/text_set.h"
#include "reports/diagnosis/names.h"
#include "reports/wording/wording.h"

#include <math.h>

/* Slices on one track must nest, so what may overlap others gets further tracks, up to so many. */
enum { MOST_ROWS = 16 };

typedef struct {
    FILE *output;
    size_t events;
    size_t processes; /* that were written */
    size_t flows;
} Writer;

/* A thread, a stream, a thread's ranges, or a process's migrations and faults. */
typedef struct {
    double busy_until_s[MOST_ROWS];
    size_t rows;
} Track;

static void write_event(Writer *writer, const char *phase, size_t process, size_t track, json_t *event) {
    json_object_set_new(event, "ph", json_string(phase));
    json_object_set_new(event, "pid", json_integer((json_int_t)process));
    json_object_set_new(event, "tid", json_integer((json_int_t)track));
    fputs(writer->events++ ? ",\n" : "\n", writer->output);
    json_dumpf(event, writer->output, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(event);
}

static void write_name(Writer *writer, size_t process, size_t track, const char *name) {
    json_t *arguments = json_object();
    json_put_text(arguments, "name", name);
    write_event(writer, "M", process, track,
                json_pack("{ss so}", "name", track ? "thread_name" : "process_name", "args", arguments));
}

static double microseconds(double time_s) {
    return round(time_s * 1e9) / 1e3;
}

static json_t *slice(const char *name, const char *category, double start_s, double end_s) {
    json_t *event = json_pack("{ss sf sf}", "cat", category, "ts", microseconds(start_s), "dur",
                              microseconds(round(end_s * 1e9) / 1e9 - round(start_s * 1e9) / 1e9));
    json_put_text(event, "name", name);
    return event;
}

static json_t *arguments_of(Arena *arena, const Trace *trace, const TraceSpan *span) {
    json_t *arguments = json_object();
    json_put_text(arguments, "place", span->place == TRACE_NONE ? NULL : names_place(arena, trace, span));
    if (span->bytes) {
        json_object_set_new(arguments, "bytes", json_integer((json_int_t)span->bytes));
    }
    if (span->count) {
        json_object_set_new(arguments, span->kind == TRACE_KERNEL ? "threads" : "count",
                            json_integer((json_int_t)span->count));
    }
    return arguments;
}

static size_t track_of(Arena *arena, const Trace *trace, const TraceSpan *span, const char **name) {
    if (trace_kind_is_gpu(span->kind) && span->stream != TRACE_NONE) {
        *name = names_stream(arena, trace, span->stream);
        return 2 * trace->thread_count + (size_t)span->stream;
    }
    if (span->thread == TRACE_NONE || !(span->kind == TRACE_RANGE || trace_kind_is_call(span->kind))) {
        *name = "other";
        return 2 * trace->thread_count + trace->stream_count + (size_t)span->process;
    }
    *name = names_thread(arena, trace, span->thread);
    *name = span->kind == TRACE_RANGE ? text_append(arena, *name, " ", "ranges") : *name;
    return 2 * (size_t)span->thread + (span->kind != TRACE_RANGE);
}

static void write_span(Writer *writer, const Trace *trace, const TraceSpan *span, Track *tracks) {
    Arena arena = {0};
    const char *name = NULL;
    size_t index = track_of(&arena, trace, span, &name);
    Track *track = &tracks[index];
    bool nests = trace_kind_is_call(span->kind) && span->parent != TRACE_NONE;
    size_t row = 0;
    while (!nests && row < track->rows && row + 1 < MOST_ROWS && track->busy_until_s[row] > span->start_s) {
        row++;
    }
    size_t process = writer->processes + (size_t)span->process + 1;
    size_t number = index * MOST_ROWS + row + 1;
    if (row == track->rows) {
        write_name(writer, process, number, name);
        track->rows++;
    }
    track->busy_until_s[row] = fmax(track->busy_until_s[row], span->end_s);
    json_t *event = slice(names_span(&arena, span), trace_kind_names[span->kind], span->start_s, span->end_s);
    json_object_set_new(event, "args", arguments_of(&arena, trace, span));
    /* An arrow leads from a call to its work. */
    bool is_work = trace_kind_is_gpu(span->kind);
    if (span->link != TRACE_NONE && (is_work || trace_kind_is_gpu(trace->spans[span->link].kind))) {
        size_t call = is_work ? (size_t)span->link : (size_t)(span - trace->spans);
        json_put_text(event, "bind_id", arena_printf(&arena, "0x%zx", writer->flows + call + 1));
        json_object_set_new(event, is_work ? "flow_in" : "flow_out", json_true());
    }
    write_event(writer, "X", process, number, event);
    arena_clear(&arena);
}

static void write_program(Arena *arena, Writer *writer, const char *label, const Trace *trace) {
    for (size_t i = 0; i < trace->process_count; i++) {
        const char *command = trace->processes[i].command;
        write_name(writer, writer->processes + i + 1, 0,
                   command ? text_append(arena, label, ": ", command) : label);
    }
    Track *tracks =
        ARENA_NEW(arena, Track, 2 * trace->thread_count + trace->stream_count + trace->process_count);
    for (size_t i = 0; i < trace->span_count; i++) {
        write_span(writer, trace, &trace->spans[i], tracks);
    }
    writer->processes += trace->process_count;
    writer->flows += trace->span_count;
}

static void write_timeline(Arena *arena, Writer *writer, const char *label, const Timeline *timeline) {
    size_t process = ++writer->processes;
    write_name(writer, process, 0, label);
    TextSet streams = {0};
    for (const Span *span = timeline->spans; span && span < timeline->spans + timeline->count; span++) {
        const char *name = span_stream_name(arena, span);
        size_t known = streams.count;
        if (text_set_add(arena, &streams, name) == known) {
            write_name(writer, process, span->stream + 1, name);
        }
        const char *kind = span_kind_names[span->kind];
        write_event(writer, "X", process, span->stream + 1, slice(kind, kind, span->start_s, span->end_s));
    }
}

static void write_experiment(Writer *writer, const char *run, const ExperimentRecord *experiment) {
    for (size_t c = 0; c < experiment->comparison_count; c++) {
        const ComparisonRecord *comparison = &experiment->comparisons[c];
        for (const CellRecord *cell = comparison->cells; cell < comparison->cells + comparison->cell_count;
             cell++) {
            Arena arena = {0};
            const char *label = text_append(&arena, run, ", ", experiment->name);
            const char *context = wording_settings(&arena, comparison->context);
            label = context ? text_append(&arena, label, ", ", context) : label;
            label = cell->level ? text_append(&arena, label, ", ",
                                              wording_setting(&arena, experiment->variable, cell->level))
                                : label;
            if (cell->program_trace) {
                write_program(&arena, writer, label, cell->program_trace);
            } else if (cell->timeline.count > 0) {
                write_timeline(&arena, writer, label, &cell->timeline);
            }
            arena_clear(&arena);
        }
    }
}

bool chrome_trace_has_spans(const RunRecord *runs, size_t run_count) {
    Arena arena = {0};
    bool has_spans = false;
    for (size_t r = 0; r < run_count; r++) {
        size_t count = 0;
        CellRecord **cells = run_cells(&arena, &runs[r], &count);
        for (size_t i = 0; i < count; i++) {
            has_spans |= cells[i]->timeline.count > 0 ||
                         (cells[i]->program_trace && cells[i]->program_trace->span_count > 0);
        }
    }
    arena_clear(&arena);
    return has_spans;
}

void chrome_trace_write(const RunRecord *runs, size_t run_count, FILE *output) {
    Arena arena = {0};
    Writer writer = {.output = output};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", output);
    for (const RunRecord *run = runs; run < runs + run_count; run++) {
        const char *name = run_count > 1 ? arena_printf(&arena, "run %lld", (long long)run->id) : NULL;
        for (size_t s = 0; s < run->scenario_count; s++) {
            for (size_t e = 0; e < run->scenarios[s].experiment_count; e++) {
                write_experiment(&writer, name, &run->scenarios[s].experiments[e]);
            }
        }
    }
    fputs("\n]}\n", output);
    arena_clear(&arena);
}
