#include "reports/findings/findings.h"

#include "reports/findings/peers.h"
#include "reports/findings/rules.h"
#include "reports/wording/wording.h"

static bool ask(const Rule *rule, const Evidence *evidence, Finding *finding) {
    *finding = rule->finding;
    const Figure *figure = rule->check(evidence, finding);
    if (figure) {
        finding->experiment = figure->experiment;
        finding->resource = figure->traits->resource;
        advice_fit(rule->fitted, evidence->gpu ? evidence->gpu : figure->gpu, finding);
    }
    return figure != NULL;
}

/* Imported figures may be of GPU 3 alone, so a GPU's number is not its position. */
static const char *gpu_number(const Evidence *part) {
    const GpuFacts *gpu = part->gpu;
    return gpu->index >= 0 ? gpu_number_and_host(part->arena, gpu)
                           : arena_printf(part->arena, "%td", gpu - part->run->machine->gpus);
}

/* Asks a rule about each GPU. Every alarm becomes a finding of its own. Mere information is given in full for
 * the first GPU, with a list of the others for which the rule holds. */
static void ask_of_each(const Rule *rule, const Evidence *parts, size_t count, Findings *found) {
    Arena *arena = parts->arena;
    const char **others = NULL;
    size_t other_count = 0;
    size_t told = SIZE_MAX;
    for (size_t gpu = 0; gpu < count; gpu++) {
        Finding finding;
        if (!ask(rule, &parts[gpu], &finding)) {
            continue;
        }
        if (finding.severity == SEVERITY_INFORMATION && told != SIZE_MAX) {
            *ARENA_PUSH(arena, others, other_count) = gpu_number(&parts[gpu]);
            continue;
        }
        finding.subject = arena_printf(arena, "GPU %s", gpu_number(&parts[gpu]));
        if (count > 1) {
            finding.measured = arena_printf(arena, "%s: %s", finding.subject, finding.measured);
        }
        told = finding.severity == SEVERITY_INFORMATION ? found->count : told;
        *ARENA_PUSH(arena, found->items, found->count) = finding;
    }
    if (other_count > 0) {
        found->items[told].measured =
            arena_printf(arena, "%s The rule also holds for GPU %s.", found->items[told].measured,
                         wording_list(arena, others, other_count));
    }
}

static Findings ask_all(Arena *arena, RunResult run) {
    Evidence whole = evidence_of_run(arena, run);
    size_t gpu_count = run.record->machine->gpu_count;
    Evidence *parts = ARENA_NEW(arena, Evidence, gpu_count);
    for (size_t gpu = 0; gpu < gpu_count; gpu++) {
        parts[gpu] = evidence_of_gpu(&whole, (int)gpu);
    }
    Findings found = {0};
    peers_find(arena, run, &found);
    for (const Rule *rule = rules; rule->check; rule++) {
        Finding finding;
        if (!rule->whole_run && gpu_count > 0) {
            ask_of_each(rule, parts, gpu_count, &found);
        } else if (rule->whole_run && ask(rule, &whole, &finding)) {
            *ARENA_PUSH(arena, found.items, found.count) = finding;
        }
    }
    return found;
}

Findings findings_of_run(Arena *arena, RunResult run) {
    static const Severity order[] = {SEVERITY_ALARM, SEVERITY_INFORMATION};
    Arena scratch = {0};
    Findings found = ask_all(&scratch, run);
    Findings kept = {0};
    for (size_t s = 0; s < COUNT_OF(order); s++) {
        for (size_t i = 0; i < found.count; i++) {
            Finding finding = found.items[i];
            if (finding.severity == order[s]) {
                finding.measured = arena_text(arena, finding.measured);
                finding.subject = arena_text(arena, finding.subject);
                finding.brief = arena_text(arena, finding.brief);
                finding.suspected = arena_text(arena, finding.suspected);
                finding.next_step = arena_text(arena, finding.next_step);
                *ARENA_PUSH(arena, kept.items, kept.count) = finding;
            }
        }
    }
    arena_clear(&scratch);
    return kept;
}
