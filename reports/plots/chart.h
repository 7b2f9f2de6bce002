/* Lines through points with intervals: over sizes, or over runs. */
#pragma once

#include "reports/analysis/analysis.h"
#include "reports/document/document.h"

typedef struct {
    double x;
    const char *label; /* of x */
    const MetricResult *metric;
} ChartPoint;

typedef struct {
    const char *name; /* or NULL, for the only one */
    ChartPoint *points;
    size_t count; /* from 1 */
} ChartLine;

/* Something that happened at a place on the x axis. */
typedef struct {
    double x;
    const char *text;
} ChartEvent;

typedef struct {
    const char *title;
    const char *subject; /* a line under the heading, or NULL */
    const char *x_name;
    bool may_be_logarithmic; /* its x axis */
    ChartLine *lines;        /* in one unit; at most SVG_SERIES */
    size_t line_count;
    const ChartEvent *events;
    size_t event_count;
} Chart;

/* It sorts each line's points. */
void chart_add(Document *document, const Chart *chart);
