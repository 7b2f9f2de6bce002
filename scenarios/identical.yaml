# Two levels that are the same. On a sound machine, about 19 of 20 runs give an interval that contains 1.
name: identical
description: Can this machine's intervals be trusted?
question: Does gpuexp find a difference where there is none?
workload: transfer
isolation: cell
repetitions: 30
vary:
  twin: {first: {}, second: {}}
