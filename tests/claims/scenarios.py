"""A scenario whose figures are known: each cell prints its level as its rate."""

ECHO = """\
name: echo
workload: command
command: [echo, "rate = {rate}"]
metrics: {rate: {match: 'rate = ([0-9.]+)', unit: GB/s}}
warmup: 0
repetitions: 1
rounds: 2
"""

RATES = ECHO + "vary: {rate: [10, 20]}\n"

COPIES = """\
name: copies
workload: transfer
set: {size: 4KiB}
warmup: 0
repetitions: 1
rounds: 1
"""
