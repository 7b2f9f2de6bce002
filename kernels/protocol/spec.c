#include "kernels/protocol/spec.h"

#include "model/parameters.h"

#include <strings.h>

const Parameter *spec_parameter_at(const WorkloadSpec *spec, size_t index) {
    if (index < spec->parameter_count) {
        return &spec->parameters[index];
    }
    index -= spec->parameter_count;
    for (const InstrumentSpec *const *instrument = instrument_specs; *instrument; instrument++) {
        size_t count = (*instrument)->suits(spec) ? (*instrument)->parameter_count : 0;
        if (index < count) {
            return &(*instrument)->parameters[index];
        }
        index -= count;
    }
    return NULL;
}

const Metric *spec_metric_at(const WorkloadSpec *spec, size_t index) {
    if (index < spec->metric_count) {
        return &spec->metrics[index];
    }
    index -= spec->metric_count;
    for (const InstrumentSpec *const *instrument = instrument_specs; *instrument; instrument++) {
        size_t count = (*instrument)->suits(spec) ? (*instrument)->metric_count : 0;
        if (index < count) {
            return &(*instrument)->metrics[index];
        }
        index -= count;
    }
    return NULL;
}

const Parameter *spec_parameter(const WorkloadSpec *spec, const char *name) {
    for (size_t i = 0;; i++) {
        const Parameter *parameter = spec_parameter_at(spec, i);
        if (!parameter || strcasecmp(name, parameter->name) == 0) {
            return parameter;
        }
    }
}

const Field *spec_field(const WorkloadSpec *spec, const char *name) {
    for (size_t i = 0; i < spec->field_count; i++) {
        if (strcasecmp(name, spec->fields[i].name) == 0) {
            return &spec->fields[i];
        }
    }
    return NULL;
}

bool spec_has_variable(const WorkloadSpec *spec, const json_t *definition, const char *name) {
    const Parameter *parameter = spec->uses ? spec_parameter(spec, name) : NULL;
    return spec->uses && !(parameter && parameter->is_reserved) && spec->uses(definition, name);
}

const CellSettings *spec_bind(Arena *arena, const WorkloadSpec *spec, const json_t *definition,
                              const Settings *settings) {
    CellSettings *cell = arena_alloc(arena, 1, spec->settings_bytes ? spec->settings_bytes : sizeof *cell);
    const Setting *device = settings_find(settings, DEVICE_PARAMETER);
    *cell = (CellSettings){
        .spec = spec, .definition = definition, .list = settings, .device = device ? device->text : NULL};
    cell->on_cpu = text_equal(cell->device, "cpu");
    for (size_t i = 0; spec_parameter_at(spec, i); i++) {
        const Parameter *parameter = spec_parameter_at(spec, i);
        bool is_variable = spec->uses && settings_find(settings, parameter->name) &&
                           spec_has_variable(spec, definition, parameter->name);
        parameter_bind(parameter, is_variable ? &(Settings){0} : settings, cell);
    }
    if (spec->resolve) {
        spec->resolve(cell);
    }
    return cell;
}

bool spec_check(const CellSettings *cell, Error *error) {
    bool ok = !cell->spec->check || cell->spec->check(cell, error);
    for (const InstrumentSpec *const *entry = instrument_specs; ok && *entry; entry++) {
        const InstrumentSpec *instrument = *entry;
        if (instrument->check && instrument->suits(cell->spec) && instrument->is_on(cell)) {
            ok = instrument->check(cell, error);
        }
    }
    return ok;
}

bool spec_ignores(const CellSettings *cell, const char *name) {
    const Parameter *parameter = cell->spec->ignores ? spec_parameter(cell->spec, name) : NULL;
    return parameter && cell->spec->ignores(cell, (const char *)cell + parameter->offset);
}

const Field *spec_program_field(const WorkloadSpec *spec) {
    for (size_t i = 0; i < spec->field_count; i++) {
        if (spec->fields[i].type == FIELD_ARGUMENTS && spec->fields[i].required) {
            return &spec->fields[i];
        }
    }
    return NULL;
}

bool spec_may_build(const WorkloadSpec *spec, const json_t *definition) {
    for (size_t i = 0; i < spec->field_count; i++) {
        if (spec->fields[i].may_build && json_object_get(definition, spec->fields[i].name)) {
            return true;
        }
    }
    return false;
}

WorkerNeeds spec_needs(const CellSettings *cell) {
    WorkerNeeds needs = cell->spec->needs ? cell->spec->needs(cell) : (WorkerNeeds){0};
    needs.uses_cupti = cell->timer == TIMER_KERNEL || cell->counters;
    /* The host's clock would see the slower calls. The counters come last, so a process of its own will do.
     */
    if (cell->counters && cell->timer == TIMER_WALL && needs.isolation < ISOLATION_CELL) {
        needs.isolation = ISOLATION_CELL;
    }
    return needs;
}
