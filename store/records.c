#include "store/records.h"

const char *const cell_status_names[] = {"pending", "ok", "skipped", "failed", NULL};
const char *const run_status_names[] = {"unfinished", "done", "interrupted", NULL};
