#include "kernels/spec/common.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"

/* A cache does not evict in strict order, so it still serves part of a working set a few times its size. */
enum { TIMES_BEYOND_CACHE = 8 };

Limit limit_of_link(Arena *arena, const Hardware *hardware, int ways) {
    const char *kind = json_text_at(hardware->gpu, "link_kind");
    const char *link = json_text_at(hardware->gpu, "link");
    double each_way = json_number_at(hardware->gpu, "link_limit");
    if (each_way > 0 && link) {
        return (Limit){ways * each_way, "link",
                       ways == 1 ? link : arena_printf(arena, "%s, both ways", link)};
    }
    if (text_equal(kind, "integrated")) {
        return (Limit){0, "link", "the GPU shares the host's memory, and has no link"};
    }
    if (text_equal(kind, "coherent")) {
        return (Limit){0, "link", "the link is not PCIe, and its limit is unknown"};
    }
    return (Limit){0, "link", "the link's limit is unknown"};
}

Limit limit_of_memory(Arena *arena, const Hardware *hardware, double working_set_bytes) {
    const json_t *facts = hardware->gpu ? hardware->gpu : hardware->host;
    double cache_bytes = json_number_at(facts, "cache_bytes");
    if (working_set_bytes < TIMES_BEYOND_CACHE * cache_bytes) {
        return (Limit){0, "cache",
                       arena_printf(arena, "%s of the data fits in the cache of %s",
                                    working_set_bytes <= cache_bytes ? "all" : "part",
                                    units_format_bytes(arena, (int64_t)cache_bytes))};
    }
    if (!hardware->gpu) {
        return (Limit){0, "host_memory", "the peak of the host's memory is unknown"};
    }
    double peak = json_number_at(facts, "memory_peak");
    if (peak > 0) {
        return (Limit){peak, "device_memory", "the peak of the GPU's memory"};
    }
    return (Limit){0, "device_memory", "the peak of the GPU's memory is unknown"};
}
