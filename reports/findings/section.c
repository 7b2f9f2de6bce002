#include "reports/findings/section.h"

void findings_add_to(Document *document, Findings findings) {
    document_add(document, BLOCK_SECTION, findings.count ? "Findings" : NULL);
    for (const Finding *finding = findings.items; finding < findings.items + findings.count; finding++) {
        bool is_alarm = finding->severity == SEVERITY_ALARM;
        DOCUMENT_PRINTF(document, is_alarm ? BLOCK_ALARM : BLOCK_CAPTION, "%s%s (%s)",
                        is_alarm ? "Alarm: " : "", finding->title, finding->experiment->name);
        add_named(document, BLOCK_ITEM, "Measured", finding->measured);
        if (finding->suspected) {
            add_named(document, BLOCK_ITEM, "Suspected", finding->suspected);
        }
        add_named(document, BLOCK_ITEM, "Next step", finding->next_step);
    }
}
