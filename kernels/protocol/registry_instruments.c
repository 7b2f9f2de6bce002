/* The table of instruments, apart from that of the workloads, whose specs may look into it. */
#include "kernels/protocol/spec.h"

#define INSTRUMENT(name) extern const InstrumentSpec name##_instrument;
#include "instruments.def"
#undef INSTRUMENT

const InstrumentSpec *const instrument_specs[] = {
#define INSTRUMENT(name) &name##_instrument,
#include "instruments.def"
#undef INSTRUMENT
    NULL,
};
