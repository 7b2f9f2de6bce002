/* For C and CUDA. */
#pragma once

/* A total that the threads of a kernel add to with atomics, such as the number of right words. */
typedef unsigned long long Tally;
