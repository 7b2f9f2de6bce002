#include "kernels/worker/streaming.h"

#include <stdint.h>
#include <string.h>

void streaming_copy(void *destination, const void *source, size_t bytes) {
    char *to = destination;
    const char *from = source;
    size_t done = 0;
#if HAS_STREAMING_STORES
    const size_t line_bytes = 64;
    size_t to_line = -(uintptr_t)to % line_bytes;
    done = to_line < bytes ? to_line : bytes;
    memcpy(to, from, done);
    for (; bytes - done >= line_bytes; done += line_bytes) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            _mm_stream_si128((__m128i *)(to + done) + i,
                             _mm_loadu_si128((const __m128i_u *)(from + done) + i));
        }
    }
    _mm_sfence();
#endif
    memcpy(to + done, from + done, bytes - done);
}
