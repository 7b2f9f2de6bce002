#include "reports/plots/axis.h"
#include "tests/reports/fixture.h"

static void add_trace(CellRecord *cell, size_t count) {
    cell->trace = ARENA_NEW(&arena, Sample, count);
    cell->trace_count = count;
    for (size_t i = 0; i < count; i++) {
        cell->trace[i] = (Sample){.value = 1e9 + (double)(i % 7), .round = 1, .warmup = i < 3};
    }
}

TEST(markdown_has_tables_and_leaves_harmless_text_bare) {
    add_cell("pageable", 10, 0);
    add_cell("write_combined", 50, 0);
    assert_contains(render("markdown"),
                    "| memory | bandwidth | 95% | against pageable |  |\n"
                    "|---|--:|---|---|---|\n"
                    "| pageable | 10.0 GB/s | ± 0.0% | baseline |  |\n"
                    "| write_combined | 50.0 GB/s | ± 0.0% | 5.00× [5.00, 5.00] | better |\n");
}

TEST(stored_text_is_no_markup_in_markdown) {
    add_cell("a|b <i> *c* _d_ `e` [f](g)\n#", 1, 0);
    experiment.note = "1. one";
    scenario.text = "a: 1\r\n```\n";
    const char *text = render("markdown");
    assert_contains(text, "| a\\|b \\<i\\> \\*c\\* \\_d\\_ \\`e\\` [f]\\(g) \\# |");
    assert_contains(text, "\n1\\. one\n");
    assert_contains(text, "\n````\na: 1\n```\n````\n");
}

TEST(long_labels_of_an_axis_are_thinned_so_that_they_fit_a_phone) {
    Axis axis = axis_linear((Range){0, 98000}, "frames/s", 30, 85);
    Svg svg = svg_begin(&arena, "title", "heading");
    axis_draw_horizontal(&svg, &axis, 10);
    Document document = {.arena = &arena};
    svg_end(&svg, &document);
    const char *picture = document.blocks->figure->narrow;
    assert_contains(picture, ">40000<");
    assert_null(strstr(picture, ">60000<"));
}

TEST(a_page_has_answers_then_plots_then_conditions) {
    add_cell("pageable", 10, 0);
    add_cell("pinned", 50, 0);
    const char *page = render("html");
    const char *const parts[] = {"5.00 times as fast", "<title>Bar chart of bandwidth", "<table>",
                                 ">Conditions<"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(page, parts[i]);
        page = strstr(page, parts[i]);
    }
}

TEST(thinned_samples_keep_the_outlier) {
    CellRecord *cell = add_cell("pinned", 1, 0);
    add_trace(cell, 100000);
    cell->trace[54321].value = 9e9;
    const char *page = render("html");
    assert_in_range(strlen(page), 1, 20000);
    const char *top = strstr(page, ">9.00 GB/s<");
    assert_non_null(top);
    /* A label's baseline lies 4 pixels under its value. */
    const char *label = memrchr(page, '<', (size_t)(top - page));
    long y = strtol(strstr(label, " y=") + 4, NULL, 10) - 4;
    assert_contains(top, arena_printf(&arena, " %ldv.1", y));
}

TEST(no_figure_puts_a_plot_off_the_page) {
    const double values[] = {0, -3, 1e-300, 1e290};
    for (size_t i = 0; i < 2 * COUNT_OF(values); i++) {
        experiment.comparison_count = 0;
        add_comparison("{}");
        for (int level = 0; level < 3; level++) {
            const char *name = arena_printf(&arena, i % 2 ? "%d" : "level%d", level);
            add_trace(add_cell(name, values[i / 2], level), 2);
        }
        const char *page = render("html");
        assert_contains(page, i % 2 ? "Curves of" : "Bar chart of");
        const char *picture = strstr(page, "<figure>");
        size_t length = (size_t)(strstr(picture, "</a>") - picture);
        assert_null(memmem(picture, length, "nan", 3));
        assert_null(memmem(picture, length, "inf", 3));
    }
}

TEST(axes_place_values_in_proportion) {
    Axis logarithmic = axis_logarithmic((Range){2e-6, 0.5}, "s", 0, 60);
    assert_close(axis_position(&logarithmic, 1e-3), 30, 1e-9);
    Axis linear = axis_linear((Range){40e9, 50e9}, "B/s", 0, 100);
    assert_close(axis_position(&linear, 50e9) / axis_position(&linear, 10e9), 5, 1e-9);
    assert_string_equal(linear.unit, "GB/s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        REPORT_TEST(markdown_has_tables_and_leaves_harmless_text_bare),
        REPORT_TEST(stored_text_is_no_markup_in_markdown),
        REPORT_TEST(long_labels_of_an_axis_are_thinned_so_that_they_fit_a_phone),
        REPORT_TEST(a_page_has_answers_then_plots_then_conditions),
        REPORT_TEST(thinned_samples_keep_the_outlier),
        REPORT_TEST(no_figure_puts_a_plot_off_the_page),
        REPORT_TEST(axes_place_values_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
