# After a change of GPU and CUDA version, a poster's cufftPlan1d took about 900 times as long.
name: e_planning_time
description: Why does making a cuFFT plan take so long?

# Every first pass needs a fresh process, so there are few of them.
warmup: 0
repetitions: 1
rounds: 3
workload: fft
set: {shape: 4096, transform: c2c}
metric: plan_time
vary: {pass: [later, first]}

published:
  source: a question on cuFFT planning time, Stack Overflow, February 2014
  unit: µs

experiments:
  # The two posted set-ups cannot be rebuilt, so the answers' explanation stands in for them.
  # To vary the version alone, vary `library` over the paths of two libcufft.so.
  - name: posted
    question: Can the first use of the library account for a gap like the posted one?
    published:
      hardware: GTX 770 with CUDA 5.5, beside the first pass; GTX 560 with CUDA 4, beside the later one
      also_changed: [the GPU, the CUDA version]
      figures:
        - {pass: first, metric: plan_time, value: 96322.7}
        - {pass: later, metric: plan_time, value: 102.7}
        - {pass: first, metric: upload_time, value: 36.6}
        - {pass: later, metric: upload_time, value: 26.4}
        - {pass: first, metric: execute_time, value: 135.9}
        - {pass: later, metric: execute_time, value: 72.0}
        - {pass: first, metric: download_time, value: 42.5}
        - {pass: later, metric: download_time, value: 27.3}
      claim: {pass: first, against: later}

  # The answers blamed loading the library, and timed a second pass in the same process.
  # Without the driver's cache of compiled kernels, a later plan can be slow too.
  - name: second_pass
    question: Is only the first plan of a process slow?
    for_each: {jit_cache: [warm, "off"]}
    published:
      figures:
        - {pass: first, jit_cache: warm, value: 96322.7}
        - {pass: later, jit_cache: warm, value: 117.5}
      claim: {pass: first, against: later}
