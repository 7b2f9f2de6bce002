/* What one rule found. */
#pragma once

#include "model/records.h"

/* An alarm says that the machine does less than it should. */
typedef enum { SEVERITY_INFORMATION, SEVERITY_ALARM } Severity;

typedef enum {
    TOPIC_METHOD,
    TOPIC_LINK,
    TOPIC_HOST_MEMORY,
    TOPIC_DEVICE_MEMORY,
    TOPIC_OVERLAP,
    TOPIC_COMPUTE
} Topic;

/* What a finding casts doubt on. */
typedef enum {
    CONCERN_MACHINE,
    CONCERN_METHOD,  /* how the figures were taken */
    CONCERN_WORK,    /* the kernel, the program or the settings that were measured */
    CONCERN_NOTHING, /* it only explains a figure */
} Concern;

typedef struct {
    const char *rule;  /* "pageable_bound" */
    const char *title; /* "Pageable memory is the bound", without a full stop */
    Severity severity;
    Topic topic;
    const char *measured;               /* sentences that hold only what was measured or read */
    const char *suspected;              /* sentences on likely causes, or NULL */
    const char *next_step;              /* sentences, which may hold a `command` */
    const ExperimentRecord *experiment; /* the one that holds the evidence; never NULL */
    Concern concern;                    /* an alarm is of the machine, whatever this says */

    /* For a table of several nodes. The first two are NULL where they do not apply. */
    const char *subject; /* "GPU 3", or "GPU 2 to GPU 5" */
    const char *brief;   /* "3.90 GB/s against 395 GB/s" */
    Resource resource;   /* that its evidence loads */

    /* Only of a traced program, and else NULL and 0. */
    const char *level; /* the cell's settings, if the experiment has several cells */
    const char *place; /* in the program */
    double saving_s;   /* what the next step would save */
} Finding;

typedef struct {
    Finding *items;
    size_t count;
} Findings;
