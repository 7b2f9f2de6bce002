#include "reports/report.h"

#include "reports/rows.h"
#include "reports/text_report.h"

const ReportFormat report_formats[] = {
    {"text", text_report_write},
    {"json", rows_write_json},
    {"csv", rows_write_csv},
    {NULL, NULL},
};
