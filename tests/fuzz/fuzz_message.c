/* The messages between gpuexp and its workers. What is accepted can be sent again. */
#include "kernels/protocol/message.h"
#include "tests/fuzz/fuzz.h"

enum { METRICS = 2 };

static void fuzz(Arena *arena, const char *bytes, size_t size_bytes) {
    (void)size_bytes;
    Error error;
    MachineFacts *facts = NULL;
    Job job;
    Outcome outcome;
    survey_decode(arena, bytes, &facts, &error);
    if (job_decode(arena, bytes, &job, &error)) {
        char *line = job_encode(&job);
        REQUIRE(job_decode(arena, line, &job, &error));
        free(line);
    }
    CellRequest request;
    if (request_decode(arena, bytes, &request, &error)) {
        char *line = request_encode(&request);
        REQUIRE(request_decode(arena, line, &request, &error));
        free(line);
    }
    if (outcome_decode(arena, bytes, METRICS, &outcome, &error)) {
        char *line = outcome_encode(&outcome, METRICS);
        REQUIRE(outcome_decode(arena, line, METRICS, &outcome, &error));
        free(line);
    }
}
