/* The table of workloads. cmake/Registry.cmake writes the list, and an entry that nothing defines does not
 * link. */
#include "kernels/protocol/spec.h"

#include <strings.h>

#define WORKLOAD(name) extern const WorkloadSpec name##_spec;
#include "workloads.def"
#undef WORKLOAD

const WorkloadSpec *const workload_specs[] = {
#define WORKLOAD(name) &name##_spec,
#include "workloads.def"
#undef WORKLOAD
    NULL,
};

const WorkloadSpec *spec_find(const char *name) {
    for (size_t i = 0; workload_specs[i]; i++) {
        if (strcasecmp(name, workload_specs[i]->name) == 0) {
            return workload_specs[i];
        }
    }
    return NULL;
}
