"""Finds work that a function leaves to another of Python's threads, where no timer would see it."""

from __future__ import annotations

import contextlib
import threading
import time
from typing import Callable

from .errors import WrongResult

LINGER_S = 0.02
TRIES = 5
CLEAN_TRIES = 2

# A thread whose work was waited for needs a few microseconds more to fall asleep.
IDLE_S = 20e-6
IDLE_SHARE = 0.1


def _cpu_times_s() -> dict[threading.Thread, float]:
    times = {}
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and thread.native_id:
            # Linux's name for a thread's clock. time.pthread_getcpuclockid may crash if it has just ended.
            with contextlib.suppress(OSError):
                times[thread] = time.clock_gettime(~thread.native_id << 3 | 6)
    return times


def _leaves_work(call: Callable[[], float]) -> bool:
    known = set(threading.enumerate())
    wall_s = call()
    at_return = _cpu_times_s()
    if not at_return:
        return False
    time.sleep(LINGER_S)
    later = _cpu_times_s()
    late_s = sum(later[thread] - time_s for thread, time_s in at_return.items() if thread in later)
    return not known.issuperset(at_return) or late_s > IDLE_S + IDLE_SHARE * wall_s


def check(call: Callable[[], float]) -> None:
    """`call` calls the function once, and returns its wall time."""
    clean = 0
    for _ in range(TRIES):
        clean += not _leaves_work(call)
        if clean == CLEAN_TRIES:
            return
    raise WrongResult("the function leaves work running on another thread; wait for that before it returns")
