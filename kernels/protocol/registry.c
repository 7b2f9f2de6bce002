/* The table of workloads. cmake/Registry.cmake writes the list, and an entry that nothing defines does not
 * link. */
#include "kernels/protocol/spec.h"

#define WORKLOAD(name) extern const WorkloadSpec name##_spec;
#include "workloads.def"
#undef WORKLOAD

const WorkloadSpec *const workload_specs[] = {
#define WORKLOAD(name) &name##_spec,
#include "workloads.def"
#undef WORKLOAD
    NULL,
};
