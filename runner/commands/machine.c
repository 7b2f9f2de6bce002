#include "runner/machine/machine.h"
#include "base/json.h"
#include "base/table.h"
#include "base/units.h"
#include "runner/cli/output.h"

static const Option option_format = {"--format", "FORMAT",
                                     "text or json; json has every fact that a run stores"};

typedef struct {
    const char *key;
    const char *label;
    const char *unit; /* a base unit, for a quantity */
} Fact;

static const Fact host_facts[] = {
    {"host", "host", NULL},
    {"os", "system", NULL},
    {"cpu", "processor", NULL},
    {"cpus", "CPUs of this job", NULL},
    {"cores", "cores", NULL},
    {"memory_bytes", "memory", "B"},
    {"cache_bytes", "last-level cache", "B"},
    {"driver", "NVIDIA driver", NULL},
    {"cuda_driver", "CUDA of the driver", NULL},
    {"cuda_runtime", "CUDA of this build", NULL},
    {"slurm_job", "Slurm job", NULL},
    {"no_gpu", "no GPU", NULL},
    {0},
};

static const Fact node_facts[] = {{"cpus", "CPUs of this job", NULL}, {"memory_bytes", "memory", "B"}, {0}};

static const Fact gpu_facts[] = {
    {"name", "name", NULL},
    {"uuid", "UUID", NULL},
    {"pci_address", "PCI address", NULL},
    {"numa_node", "NUMA node", NULL},
    {"link", "host link", NULL},
    {"link_limit", "link limit, each way", "B/s"},
    {"memory_bytes", "memory", "B"},
    {"memory_peak", "memory peak", "B/s"},
    {"cache_bytes", "L2 cache", "B"},
    {"compute_capability", "compute capability", NULL},
    {"multiprocessors", "multiprocessors", NULL},
    {"copy_engines", "copy engines", NULL},
    {"ecc", "ECC", NULL},
    {"mig", "MIG", NULL},
    {"iommu", "IOMMU", NULL},
    {0},
};

static void add_facts(Table *table, const char *title, const json_t *object, const Fact *facts) {
    for (const Fact *fact = facts; fact->key; fact++) {
        const json_t *value = json_object_get(object, fact->key);
        if (!value) {
            continue;
        }
        const char *text = fact->unit ? units_format(table->arena, json_number_value(value), fact->unit)
                           : json_is_boolean(value) ? (json_is_true(value) ? "on" : "off")
                                                    : json_display(table->arena, value);
        TABLE_ADD(table, title, fact->label, text);
        title = NULL;
    }
}

static void print_text(Arena *arena, const Machine *machine) {
    Table table = {.arena = arena, .alignment = "lll"};
    add_facts(&table, "Machine", machine->facts, host_facts);
    for (size_t i = 0; i < machine->node_count; i++) {
        add_facts(&table, arena_printf(arena, "NUMA node %d", machine->nodes[i].number),
                  json_array_get(json_object_get(machine->facts, "numa_nodes"), i), node_facts);
    }
    for (size_t i = 0; i < machine_gpu_count(machine); i++) {
        add_facts(&table, arena_printf(arena, "GPU %zu", i), machine_gpu(machine, (int)i), gpu_facts);
    }
    table_print(&table, "", stdout);
}

static int run(const Arguments *arguments) {
    Error error;
    enum { AS_TEXT, AS_JSON };
    static const char *const formats[] = {[AS_TEXT] = "text", [AS_JSON] = "json", NULL};
    int format = AS_TEXT;
    if (!output_choose_format(arguments, &option_format, formats, &format, &error)) {
        return command_fail(EXIT_USAGE, &error);
    }
    Machine machine;
    if (!machine_survey(arguments->arena, &machine, &error)) {
        return command_fail(EXIT_FAILED, &error);
    }
    if (format == AS_JSON) {
        json_dumpf(machine.facts, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        print_text(arguments->arena, &machine);
    }
    return EXIT_DONE;
}

const Command command_machine = {
    .name = "machine",
    .operands = "",
    .summary = "Show the CPUs, NUMA nodes and GPUs that this job may use, with their limits",
    .options = (const Option *const[]){&option_format, NULL},
    .examples = "  gpuexp machine\n"
                "  gpuexp machine --format json\n",
    .run = run,
};
