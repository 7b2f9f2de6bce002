/* The lanes of a timeline, for workloads and traced programs alike: one for each host thread and each stream.
 * A lane has a fixed number of columns, so the picture's size is bounded whatever the number of spans. */
#pragma once

#include "reports/plots/axis.h"

enum { LANES_LEFT = 24, LANE_COLUMNS = 500, MOST_THREAD_LANES = 4, MOST_STREAM_LANES = 8 };

typedef enum { LOOK_UPLOAD, LOOK_KERNEL, LOOK_DOWNLOAD, LOOK_CALL, LOOK_WAIT, LOOK_SET_UP, LOOK_COUNT } Look;

typedef enum { LANE_OF_THREAD, LANE_OF_STREAM } LaneKind;

typedef struct {
    const char *name;
    size_t number;                 /* of its thread or stream, by which lanes are sorted */
    double (*cover)[LANE_COLUMNS]; /* for each look, the share of each column that it takes */
} Lane;

/* Set the first three members, and leave the rest zero. */
typedef struct {
    Arena *arena;
    double start_s; /* the time that is drawn; the axis counts from its start */
    double end_s;
    Lane items[MOST_THREAD_LANES + MOST_STREAM_LANES];
} Lanes;

/* The lane of that thread or stream, which the caller names if it has no name yet. Those beyond the first few
 * share a lane. */
Lane *lanes_find(Lanes *lanes, LaneKind kind, size_t number);

typedef struct {
    Look look;
    double start_s;
    double end_s;
    double busy_s; /* the part of that time in which it ran */
} LaneSpan;

void lanes_cover(const Lanes *lanes, Lane *lane, LaneSpan span);

/* Draws them over an axis that begins at LANES_LEFT, with a dashed line at `mark_s` unless that is NAN. */
void lanes_draw(Svg *svg, const Axis *axis, Lanes *lanes, double mark_s);

/* Explains what has been drawn. */
void lanes_legend(Svg *svg);

/* Whether recorded work took so much more or less time than unrecorded work that its picture must say so. */
bool lanes_disagree(double recorded_s, double unrecorded_s);
