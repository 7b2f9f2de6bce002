#include "kernels/workloads/python/function.h"

static bool set_up(void *state, Measurement *measurement, Error *error) {
    return function_open(state, measurement, error);
}

static bool time_call(void *state, PythonStep before, double *time_s, Error *error) {
    Function *function = state;
    bool ok = function_step(function, before, error) && function_step(function, PYTHON_CALL, error);
    *time_s = function->times.wall_s;
    return ok;
}

static bool run(void *state, Measurement *measurement, Error *error) {
    (void)measurement;
    Function *function = state;
    double time_s = 0;
    if (!time_call(function, PYTHON_RESTORE, &time_s, error)) {
        return false;
    }
    function_report(function, time_s, function->times);
    return true;
}

static bool verify(void *state, Measurement *measurement, Error *error) {
    (void)measurement;
    return function_verify(state, (Stopwatch){time_call, state, .is_wall = true}, error);
}

static bool tear_down(void *state, Measurement *measurement, Error *error) {
    (void)measurement;
    return function_close(state, error);
}

const Operations python_on_cpu = {
    .state_bytes = sizeof(Function),
    .set_up = set_up,
    .run = run,
    .verify = verify,
    .tear_down = tear_down,
    .survives_failure = true,
};
