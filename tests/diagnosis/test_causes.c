/* Each cause is found where it is, with the saving of its fix, and not where the trace forbids the fix. */
#include "tests/diagnosis/program.h"

typedef void Player(bool is_fixed);

/* Makes a trace of what was played: tracing adds 1.5 µs to each call that issues work. */
static double traced(Player *play, bool is_fixed) {
    start();
    program.tracing_s = 1.5 * US;
    play(is_fixed);
    return finish();
}

static double untraced(Player *play, bool is_fixed) {
    start();
    play(is_fixed);
    return finish();
}

/* The first cause must be `rule`, with the twin's saving less `cost_s`, and the twin must not have it. */
static void check(Player *play, const char *rule, double cost_s) {
    double time_s = untraced(play, false);
    double saving_s = time_s - untraced(play, true);
    traced(play, true);
    assert_null(strstr(found(), rule));
    traced(play, false);
    program.time_s = time_s;
    Diagnosis result = diagnosis();
    assert_true(result.cause_count > 0);
    assert_string_equal(result.causes->finding.rule, rule);
    assert_close(result.causes->finding.saving_s, saving_s - cost_s, 0.04);
}

static void pageable(bool is_fixed) {
    program.place = 1;
    REPEAT(50) {
        COPY(.bytes = 32 * MIB, .is_pageable = !is_fixed);
    }
}

TEST(pageable_copies_save_their_time_less_the_pinning) {
    check(pageable, "pageable_copies", 0.31 / 16);
    assert_int_equal(diagnosis().blame, BLAME_PROGRAM);
    assert_string_equal(diagnosis().causes->finding.place, "step at app.cu:20 in app");
}

TEST(memory_that_is_copied_once_is_not_worth_pinning) {
    start();
    REPEAT(50) {
        COPY(.bytes = 32 * MIB, .at = step * 32 * MIB, .is_pageable = true);
    }
    finish();
    FINDS("");
    assert_int_equal(diagnosis().blame, BLAME_NEITHER);
}

TEST(a_slow_first_copy_and_a_librarys_own_copies_are_not_the_programs_to_pin) {
    start();
    COPY(.bytes = 4000 * MIB, .is_pageable = true)->bytes = 4 * MIB;
    finish();
    FINDS("");
    start();
    int handle = (int)program.trace.span_count;
    add(TRACE_HANDLE, program.now_s, 0);
    REPEAT(50) {
        COPY(.bytes = 32 * MIB, .is_pageable = true)[-1].parent = handle;
    }
    program.trace.spans[handle].end_s = program.now_s;
    finish();
    FINDS("first_calls");
}

static void rows(bool is_fixed) {
    for (int image = 0; image < 10; image++) {
        REPEAT(is_fixed ? 1 : 1024) {
            COPY(.bytes = is_fixed ? 4 * MIB : 4096, .at = step * 4096);
        }
        kernel(LEGACY, 10 * US);
    }
}

TEST(small_copies_in_a_row_are_joined) {
    check(rows, "small_copies", 0);
}

TEST(one_small_copy_that_is_repeated_cannot_be_joined) {
    start();
    REPEAT(10000) {
        COPY(.bytes = 4096);
    }
    finish();
    FINDS("");
}

static void chunk(int copies, int kernels, bool is_async) {
    COPY(copies, 16 * MIB, .is_async = is_async);
    kernel(kernels, 400 * US);
    COPY(copies, 16 * MIB, .is_download = true, .is_async = is_async);
}

static void one_stream(bool is_fixed) {
    REPEAT(200) {
        int stream = FIRST + (is_fixed ? (int)(step % 3) : 0);
        chunk(stream, stream, true);
    }
}

static void blocking_copies(bool is_fixed) {
    REPEAT(200) {
        int stream = is_fixed ? FIRST + (int)(step % 3) : LEGACY;
        chunk(stream, stream, is_fixed);
    }
}

TEST(what_stops_an_overlap_is_named) {
    check(one_stream, "no_overlap", 0);
    assert_contains(diagnosis().causes->finding.measured, "all in one stream");
    check(blocking_copies, "no_overlap", 0);
    assert_contains(diagnosis().causes->finding.measured, "block the host");
}

TEST(steps_that_upload_what_was_downloaded_cannot_overlap) {
    start();
    REPEAT(200) {
        uint64_t address = COPY(.bytes = 16 * MIB)->from_address;
        kernel(LEGACY, 400 * US);
        COPY(.bytes = 16 * MIB, .is_download = true)->to_address = address;
    }
    finish();
    FINDS("");
}

static void stray_kernel(bool is_fixed) {
    REPEAT(200) {
        int stream = FIRST + (int)(step % 3);
        chunk(stream, is_fixed ? stream : LEGACY, true);
    }
}

TEST(the_default_stream_is_blamed_and_the_same_time_is_not_counted_again) {
    check(stray_kernel, "default_stream", 0);
    assert_null(strstr(found(), "no_overlap"));
}

static void waits(bool is_fixed) {
    REPEAT(300) {
        host(300 * US);
        kernel(LEGACY, 400 * US);
        if (!is_fixed) {
            wait_for(TRACE_NONE);
        }
    }
}

TEST(a_wait_between_kernels_is_needless) {
    check(waits, "needless_waits", 0);
    assert_null(strstr(found(), "host_bound"));
}

TEST(a_wait_for_a_copy_or_between_streams_is_needed) {
    for (int variant = 0; variant < 4; variant++) {
        start();
        call(TRACE_ALLOCATE, US)->to = variant == 3 ? TRACE_MEMORY_MANAGED : TRACE_MEMORY_DEVICE;
        REPEAT(300) {
            host(300 * US);
            kernel(variant == 2 ? FIRST + (int)(step % 2) : FIRST, 400 * US);
            if (variant < 2) {
                COPY(FIRST, 4096, .is_download = variant, .is_async = true);
            }
            wait_for(TRACE_NONE);
        }
        finish();
        assert_null(strstr(found(), "needless_waits"));
    }
}

static void read_backs(bool is_fixed) {
    REPEAT(2000) {
        host(50 * US);
        kernel(LEGACY, 60 * US);
        if (!is_fixed) {
            COPY(.bytes = 4, .is_download = true, .is_async = true);
            wait_for(LEGACY);
        }
    }
}

TEST(a_value_that_is_fetched_in_every_step_is_a_condition) {
    check(read_backs, "read_backs", 0);
    assert_memory_equal(diagnosis().causes->finding.next_step, "If ", 3);
}

static void allocations(bool is_fixed) {
    REPEAT(200) {
        if (!is_fixed || step == 0) {
            call(TRACE_ALLOCATE, 200 * US)->to_address = 4096;
        }
        kernel(LEGACY, 100 * US);
        if (!is_fixed) {
            waiting(TRACE_FREE, TRACE_NONE, 300 * US)->to_address = 4096;
        }
    }
}

TEST(allocations_in_a_loop_are_made_once) {
    check(allocations, "allocation_in_loop", 0);
}

TEST(memory_that_stays_allocated_is_no_loop) {
    start();
    REPEAT(200) {
        call(TRACE_ALLOCATE, 500 * US)->to_address = 4096 * (step + 1);
        kernel(LEGACY, 10 * US);
    }
    finish();
    FINDS("");
}

/* The library allocates within its call, which must not count a second time. */
static void set_up(TraceKind make, TraceKind destroy, bool is_fixed, bool varies) {
    REPEAT(200) {
        if (!is_fixed || step == 0) {
            int outer = (int)program.trace.span_count;
            add(make, program.now_s, program.now_s + 600 * US);
            host(100 * US);
            TraceSpan *inner = call(TRACE_ALLOCATE, 400 * US);
            inner->parent = outer;
            inner->to_address = 4096;
            host(101 * US);
        }
        kernel(LEGACY, 20 * US)->count += varies ? step : 0;
        wait_for(LEGACY);
        if (!is_fixed) {
            call(destroy, 100 * US);
        }
    }
}

static void plans(bool is_fixed) {
    set_up(TRACE_PLAN, TRACE_PLAN_FREE, is_fixed, false);
}

static void handles(bool is_fixed) {
    set_up(TRACE_HANDLE, TRACE_HANDLE_FREE, is_fixed, true);
}

TEST(plans_and_handles_in_a_loop_are_made_once) {
    check(plans, "plans_in_loop", 0);
    FINDS("plans_in_loop");
    check(handles, "handles_in_loop", 0);
}

TEST(plans_for_different_shapes_are_all_needed) {
    start();
    set_up(TRACE_PLAN, TRACE_PLAN_FREE, false, true);
    finish();
    FINDS("");
}

static void compiles(bool is_fixed) {
    int module = (int)program.trace.span_count;
    double time_s = is_fixed ? US : 300 * MS;
    add(TRACE_MODULE, program.now_s, program.now_s + time_s);
    call(is_fixed ? TRACE_MODULE : TRACE_JIT, time_s)->parent = module;
    kernel(LEGACY, MS);
}

TEST(compiling_names_a_setting_to_vary_if_the_driver_does_it) {
    check(compiles, "jit", 0);
    assert_string_equal(diagnosis().causes->variable, "env.CUDA_CACHE_DISABLE");
    start();
    call(TRACE_JIT, 300 * MS);
    kernel(LEGACY, MS);
    finish();
    FINDS("jit");
    assert_null(diagnosis().causes->variable);
}

TEST(a_slow_load_of_the_programs_own_kernels_is_compiling_under_a_condition) {
    start();
    call(TRACE_MODULE, 300 * MS);
    kernel(LEGACY, MS);
    finish();
    FINDS("jit");
    assert_contains(diagnosis().causes->finding.measured, "if they have no code for this GPU");
    program.trace.places = (TracePlace[PLACES]){{.through = "libcublas.so.13"}};
    FINDS("first_calls");
}

TEST(first_calls_are_named_without_a_saving) {
    start();
    call(TRACE_HANDLE, 200 * MS)->name = "cublasCreate";
    kernel(LEGACY, MS);
    finish();
    FINDS("first_calls");
    assert_contains(diagnosis().causes->finding.measured, "cublasCreate, 200 ms");
    assert_int_equal(diagnosis().blame, BLAME_NEITHER);
}

static void launches(bool is_fixed) {
    REPEAT(is_fixed ? 1 : 20000) {
        host(2 * US);
        kernel(FIRST, is_fixed ? 20000 * US : US);
    }
}

TEST(short_kernels_go_into_a_graph) {
    check(launches, "launch_bound", 0);
}

TEST(what_the_untraced_runs_show_of_tracings_cost_is_no_saving) {
    double time_s = untraced(plans, false);
    double saving_s = diagnosis().causes->finding.saving_s;
    program.time_s = time_s - 50 * MS;
    assert_close(diagnosis().causes->finding.saving_s, saving_s - 50 * MS, 0.06);
    program.time_s = time_s - 2 * MS;
    assert_close(diagnosis().causes->finding.saving_s, saving_s, 1e-9);
}

static void host_work(bool is_fixed) {
    REPEAT(100) {
        host(is_fixed ? 0 : 2 * MS);
        COPY(.bytes = 4096);
        kernel(LEGACY, 200 * US);
    }
}

TEST(a_gpu_that_waits_for_the_host_has_an_upper_bound) {
    check(host_work, "host_bound", 0);
    assert_contains(diagnosis().answer, "up to");
}

TEST(host_code_outside_the_loop_is_no_finding) {
    start();
    host(2);
    REPEAT(10) {
        kernel(LEGACY, MS);
    }
    wait_for(LEGACY);
    host(2);
    finish();
    FINDS("");
    assert_contains(diagnosis().answer, "97% goes to its own code on the host");
}

TEST(a_thread_that_waits_for_another_is_not_host_work) {
    start();
    REPEAT(50) {
        kernel(FIRST, 20 * US);
        program.thread = 1;
        kernel(FIRST, 5 * MS);
        COPY(FIRST, 4096, .is_download = true);
        program.thread = 0;
    }
    finish();
    FINDS("kernels_dominate");
}

static void faults(bool is_fixed) {
    REPEAT(10) {
        double moving_s = is_fixed ? 4.8 * MS : 10 * MS;
        double start_s = kernel(LEGACY, moving_s + 100 * US)->start_s;
        for (int i = 0; i < 100 && !is_fixed; i++) {
            TraceSpan *move = add(TRACE_MIGRATION, start_s + i * 100 * US, start_s + (i + 0.5) * 100 * US);
            move->direction = TRACE_HOST_TO_DEVICE;
            move->bytes = 32 * MIB / 100;
        }
        wait_for(LEGACY);
    }
}

TEST(managed_memory_is_prefetched) {
    check(faults, "managed_faults", 0);
}

static void slow_link(bool is_fixed) {
    program.link_rate = is_fixed ? 50e9 : 12e9;
    pageable(true);
}

TEST(a_slow_link_blames_the_machine) {
    check(slow_link, "slow_link", 0);
    assert_int_equal(diagnosis().blame, BLAME_MACHINE);
}

TEST(machine_and_program_can_both_be_slow) {
    start();
    slow_link(false);
    allocations(false);
    finish();
    FINDS("slow_link allocation_in_loop");
    assert_int_equal(diagnosis().blame, BLAME_BOTH);
}

static void far_buffers(bool is_fixed) {
    program.link_rate = is_fixed ? 50e9 : 30e9;
    TraceSpan *buffer = call(TRACE_ALLOCATE, US);
    *buffer = (TraceSpan){.kind = TRACE_ALLOCATE,
                          .start_s = buffer->start_s,
                          .end_s = buffer->end_s,
                          .parent = TRACE_NONE,
                          .link = TRACE_NONE,
                          .to = TRACE_MEMORY_PINNED,
                          .to_address = UINT64_C(1) << 40,
                          .bytes = 32 * MIB,
                          .numa_node = !is_fixed};
    pageable(true);
    probe(PROBE_NEAR_COPY, FLOW_TO_GPU, 50e9);
    probe(PROBE_FAR_COPY, FLOW_TO_GPU, 30e9);
}

TEST(buffers_far_from_the_gpu_name_a_setting_to_vary) {
    check(far_buffers, "far_from_gpu", 0);
    FINDS("far_from_gpu");
    assert_string_equal(diagnosis().causes->level, "near");
}

TEST(heat_blames_the_machine_and_a_power_cap_does_not) {
    start();
    kernel(LEGACY, 2);
    finish();
    program.cell.disturbance.causes = CAUSE_BIT(CAUSE_POWER_CAP);
    FINDS("kernels_dominate");
    assert_contains(diagnosis().causes->finding.measured, "advance<float>, 2.00 s");
    program.cell.disturbance.causes = CAUSE_BIT(CAUSE_TEMPERATURE);
    FINDS("throttling kernels_dominate");
    assert_int_equal(diagnosis().blame, BLAME_MACHINE);
}

TEST(a_saving_of_a_few_percent_is_no_finding) {
    start();
    allocations(false);
    kernel(LEGACY, 3);
    finish();
    FINDS("kernels_dominate");
}

TEST(savings_add_up_to_what_all_fixes_save) {
    start();
    one_stream(true);
    double fixed_s = finish();
    start();
    REPEAT(200) {
        COPY(FIRST, 16 * MIB, .is_pageable = true, .is_async = true);
        kernel(FIRST, 400 * US);
        COPY(FIRST, 16 * MIB, .is_download = true, .is_pageable = true, .is_async = true);
    }
    double saving_s = finish() - fixed_s;
    FINDS("pageable_copies no_overlap");
    const ProgramCause *causes = diagnosis().causes;
    assert_close(causes[0].finding.saving_s + causes[1].finding.saving_s, saving_s - 0.31 / 16, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pageable_copies_save_their_time_less_the_pinning),
        cmocka_unit_test(memory_that_is_copied_once_is_not_worth_pinning),
        cmocka_unit_test(a_slow_first_copy_and_a_librarys_own_copies_are_not_the_programs_to_pin),
        cmocka_unit_test(small_copies_in_a_row_are_joined),
        cmocka_unit_test(one_small_copy_that_is_repeated_cannot_be_joined),
        cmocka_unit_test(what_stops_an_overlap_is_named),
        cmocka_unit_test(steps_that_upload_what_was_downloaded_cannot_overlap),
        cmocka_unit_test(the_default_stream_is_blamed_and_the_same_time_is_not_counted_again),
        cmocka_unit_test(a_wait_between_kernels_is_needless),
        cmocka_unit_test(a_wait_for_a_copy_or_between_streams_is_needed),
        cmocka_unit_test(a_value_that_is_fetched_in_every_step_is_a_condition),
        cmocka_unit_test(allocations_in_a_loop_are_made_once),
        cmocka_unit_test(memory_that_stays_allocated_is_no_loop),
        cmocka_unit_test(plans_and_handles_in_a_loop_are_made_once),
        cmocka_unit_test(plans_for_different_shapes_are_all_needed),
        cmocka_unit_test(compiling_names_a_setting_to_vary_if_the_driver_does_it),
        cmocka_unit_test(a_slow_load_of_the_programs_own_kernels_is_compiling_under_a_condition),
        cmocka_unit_test(first_calls_are_named_without_a_saving),
        cmocka_unit_test(short_kernels_go_into_a_graph),
        cmocka_unit_test(what_the_untraced_runs_show_of_tracings_cost_is_no_saving),
        cmocka_unit_test(a_gpu_that_waits_for_the_host_has_an_upper_bound),
        cmocka_unit_test(host_code_outside_the_loop_is_no_finding),
        cmocka_unit_test(a_thread_that_waits_for_another_is_not_host_work),
        cmocka_unit_test(managed_memory_is_prefetched),
        cmocka_unit_test(a_slow_link_blames_the_machine),
        cmocka_unit_test(machine_and_program_can_both_be_slow),
        cmocka_unit_test(buffers_far_from_the_gpu_name_a_setting_to_vary),
        cmocka_unit_test(heat_blames_the_machine_and_a_power_cap_does_not),
        cmocka_unit_test(a_saving_of_a_few_percent_is_no_finding),
        cmocka_unit_test(savings_add_up_to_what_all_fixes_save),
    };
    return cmocka_run_group_tests(tests, NULL, clean_up);
}
