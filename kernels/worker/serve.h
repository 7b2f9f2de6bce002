/* All that a worker does, from its start to its end. See docs/protocol.md. */
#pragma once

/* `mode` is the worker's argument: "survey", "prepare" or "serve". Returns the exit status. */
int worker_main(const char *mode);
