#include "reports/findings/rules.h"

static const char on_mains[] = "Measure again on mains power, in the fastest power profile.";
static const char ask_host[] = "Measure again when the host is quiet, or on another one. If it stays, show "
                               "this to whoever runs the host.";
static const char try_nodes[] = "Try each NUMA node with `gpuexp run pcie_numa`, then a newer BIOS.";
static const char take_turns[] = "Let uploads and downloads take turns.";
static const char by_design[] = "Only the machine's maker can change that; `lspci -tv` shows the tree.";
static const char no_swapping[] =
    "Compare the GPUs in `nvidia-smi -q`, and show this to whoever services the machine.";

#define SLOW_SIBLING(topic)                                                                                  \
    {                                                                                                        \
        "slow_sibling", "One GPU is slower than its siblings", SEVERITY_ALARM, (topic),                      \
            .suspected = "Its slot, its cooling or its clocks, or other work on it.",                        \
            .next_step =                                                                                     \
                "Compare the GPUs in `nvidia-smi -q`. Swapping two cards tells the card from the slot."      \
    }

const Rule rules[] = {
    {check_link_degraded,
     .finding =
         {"link_degraded", "The link runs below what card and slot allow", SEVERITY_ALARM, TOPIC_LINK,
          .suspected =
              "A badly seated card or riser, lanes shared with another slot, or a BIOS or power setting.",
          .next_step = "Compare LnkSta with LnkCap in `sudo lspci -vv` during a copy; reseat the card, and "
                       "check the slot's settings."},
     .fitted =
         {[IN_LAPTOP] =
              {.next_step = on_mains,
               .suspected =
                   "Laptops often wire fewer lanes than the chip has, and slow the link on battery."},
          [IN_GUEST] = {.next_step = ask_host,
                        .suspected = "A fault of the host's slot, or one of its power settings."},
          [ON_BOARD] =
              {.next_step = "Compare LnkSta with LnkCap in `sudo lspci -vv` during a copy. If they still "
                            "differ after a power "
                            "cycle, "
                            "have the board serviced.",
               .suspected =
                   "A link that trained badly, a fault of the board or of a retimer, or a BIOS setting."}}},
    {check_link_below_card,
     .finding = {"link_below_card", "The link runs below what the card can do", .topic = TOPIC_LINK,
                 .suspected = "A slot with fewer lanes or of an older generation, or else a fault. The slot "
                              "cannot be seen from here, as in a virtual machine or under WSL2.",
                 .next_step = "Look the slot up in the host's manual. `require: {link: 4x16}` in a scenario "
                              "holds the machine to what it should have."},
     .fitted = {[IN_LAPTOP] = {.next_step = on_mains}}},
    {check_narrow_hop,
     .finding = {"narrow_hop", "A hop upstream is narrower than the GPU's own link", .topic = TOPIC_LINK,
                 .suspected = "The slot hangs on the chipset or a switch. Before Linux 6.13, a hop that has "
                              "trained below its speed looks the same.",
                 .next_step = "If copies matter, move the card to a slot that is wired to the CPU; `lspci "
                              "-tv` shows the tree."},
     .fitted = {[IN_LAPTOP] = {.next_step = by_design}, [ON_BOARD] = {.next_step = by_design}}},
    {check_link_underused,
     .finding = {"link_underused", "Bandwidth is far below the link's rate", SEVERITY_ALARM, TOPIC_LINK,
                 .next_step = "Read the link under load with `nvidia-smi -q`, and run `gpuexp run pcie_numa` "
                              "to test the host's side."},
     .fitted = {[IN_LAPTOP] = {.next_step = on_mains}, [IN_GUEST] = {.next_step = ask_host}}},
    {check_link_low,
     .finding = {"link_low", "Bandwidth is low for the link", .topic = TOPIC_LINK,
                 .next_step = "Read the link under load with `nvidia-smi -q`, and run `gpuexp run pcie_numa` "
                              "to test the host's side."},
     .fitted = {[IN_LAPTOP] = {.next_step = on_mains}, [IN_GUEST] = {.next_step = ask_host}}},
    {check_link_guessed,
     .finding = {"link_guessed", "The figures suggest an old or narrow link", .topic = TOPIC_LINK,
                 .next_step = "Read the link under load with `nvidia-smi -q`. `gpuexp import --link 3x16` "
                              "supplies it for imported figures."}},
    {check_device_memory_slow,
     .finding = {"device_memory_slow", "Device memory is far below its peak", SEVERITY_ALARM,
                 TOPIC_DEVICE_MEMORY,
                 .suspected =
                     "A lowered memory clock, a power or temperature limit, or other work on the GPU.",
                 .next_step = "Watch `nvidia-smi -q -d CLOCK,PERFORMANCE,ECC` during a run."},
     .fitted = {[IN_LAPTOP] = {.next_step = on_mains}}},
    {check_device_memory_low,
     .finding = {"device_memory_low", "Device memory is slower than normal", .topic = TOPIC_DEVICE_MEMORY,
                 .suspected = "A lowered clock, a power limit, ECC on GDDR memory, or other work on the GPU.",
                 .next_step = "Watch `nvidia-smi -q -d CLOCK,PERFORMANCE,ECC` during a run."},
     .fitted = {[IN_LAPTOP] = {.next_step = on_mains}}},
    {check_sibling_memory, .finding = SLOW_SIBLING(TOPIC_DEVICE_MEMORY),
     .fitted = {[IN_GUEST] = {.next_step = no_swapping}, [ON_BOARD] = {.next_step = no_swapping}}},
    {check_sibling_link, .finding = SLOW_SIBLING(TOPIC_LINK),
     .fitted = {[IN_GUEST] = {.next_step = no_swapping}, [ON_BOARD] = {.next_step = no_swapping}}},
    {check_sibling_compute, .finding = SLOW_SIBLING(TOPIC_COMPUTE),
     .fitted = {[IN_GUEST] = {.next_step = no_swapping}, [ON_BOARD] = {.next_step = no_swapping}}},
    {check_link_together,
     .finding = {"slow_together", "One GPU falls behind when all copy at once", SEVERITY_ALARM, TOPIC_LINK,
                 .suspected = "Its link, or the switch or socket that it hangs on.",
                 .next_step = "Read its link under load with `nvidia-smi -q`; `nvidia-smi topo -m` shows "
                              "which GPUs share a switch."}},
    {check_peers_together,
     .finding =
         {"slow_together", "One GPU is slow in copies with all its peers", SEVERITY_ALARM,
          .suspected = "Links of this GPU that are down or have trained badly.",
          .next_step =
              "Read the links' state and errors with `nvidia-smi nvlink -s` and `nvidia-smi nvlink -e`."}},
    {check_compute_together,
     .finding = {"slow_together", "One GPU falls behind when all compute at once", SEVERITY_ALARM,
                 .suspected =
                     "Its cooling or its power supply, which only the load of the whole node exhausts.",
                 .next_step = "Watch `nvidia-smi -q -d PERFORMANCE,POWER,TEMPERATURE` during the run."}},
    {check_small_copies,
     .finding = {"small_copies", "Small copies do not fill the link", .topic = TOPIC_LINK,
                 .suspected = "Every copy has a fixed cost of some microseconds.",
                 .next_step = "Gather small copies into ones of several MiB.", .concern = CONCERN_WORK}},
    {check_pageable_bound,
     .finding = {"pageable_bound", "Pageable memory is the bound", .topic = TOPIC_HOST_MEMORY,
                 .suspected =
                     "The driver moves pageable memory through a staging buffer, at the speed of a CPU core.",
                 .next_step = "Use pinned memory: `cudaMallocHost` or `cudaHostRegister`.",
                 .concern = CONCERN_WORK}},
    {check_host_memory_bound,
     .finding =
         {"host_memory_bound", "Host memory may be the bound", .topic = TOPIC_HOST_MEMORY,
          .suspected =
              "Empty memory channels or slow DIMMs, unless the job has too few cores to load the memory.",
          .next_step = "Check with `sudo dmidecode -t memory` that every channel has a DIMM."},
     .fitted = {[IN_GUEST] = {.next_step = ask_host,
                              .suspected =
                                  "Other guests that use the host's memory, or too few cores to load it."},
                [IN_LAPTOP] = {.next_step = on_mains,
                               .suspected = "Memory with a single channel, or a profile that saves power."}}},
    {check_remote_numa,
     .finding = {"remote_numa", "Memory on another NUMA node costs bandwidth", .topic = TOPIC_HOST_MEMORY,
                 .suspected = "Those copies also cross the link between the nodes.",
                 .next_step = "Bind the program to the GPU's node: `numactl --cpunodebind=N --membind=N`.",
                 .concern = CONCERN_WORK}},
    {check_unequal_directions,
     .finding = {"unequal_directions", "The two directions are unequal", .topic = TOPIC_LINK,
                 .suspected = "The host: chipsets and memory controllers serve a device's reads and writes "
                              "at different rates.",
                 .next_step =
                     "Try each NUMA node with `gpuexp run pcie_numa`, then another slot or a newer BIOS."},
     .fitted = {[IN_LAPTOP] = {.next_step = on_mains},
                [IN_GUEST] = {.next_step = ask_host},
                [ON_BOARD] = {.next_step = try_nodes}}},
    {check_both_ways_slower,
     .finding = {"both_ways_slower", "Both ways at once are slower than one", .topic = TOPIC_LINK,
                 .suspected = "The directions compete in a switch, the chipset or host memory.",
                 .next_step =
                     "Let uploads and downloads take turns, or try a slot that is wired to the CPU."},
     .fitted = {[IN_LAPTOP] = {.next_step = take_turns},
                [IN_GUEST] = {.next_step = take_turns},
                [ON_BOARD] = {.next_step = take_turns}}},
    {check_no_overlap,
     .finding = {"no_overlap", "Copies and kernels do not overlap", .topic = TOPIC_OVERLAP,
                 .next_step =
                     "Use pinned memory, two or more streams other than the default one, and chunks of "
                     "several MiB. The timeline of `gpuexp report --format html` shows what waits.",
                 .concern = CONCERN_WORK}},
    {check_small_grid, .whole_run = true,
     .finding = {"small_grid", "The grid is too small for the GPU",
                 .suspected = "A block runs on one multiprocessor, so the others are idle.",
                 .next_step = "Give each block less work, so that there are several for each multiprocessor.",
                 .concern = CONCERN_WORK}},
    {check_spills, .whole_run = true,
     .finding = {"spills", "A kernel spills registers",
                 .suspected = "Values that do not fit in registers go to local memory and back.",
                 .next_step = "Keep fewer values in a thread, or allow it more registers: see "
                              "`__launch_bounds__` and `-maxrregcount`.",
                 .concern = CONCERN_WORK}},
    {check_low_occupancy, .whole_run = true,
     .finding = {"low_occupancy", "Occupancy is low",
                 .suspected = "Too few warps to hide the latency of memory and of instructions.",
                 .next_step = "Try another number of threads in a block.", .concern = CONCERN_WORK}},
    {check_inside_cache, .whole_run = true,
     .finding = {"inside_cache", "The working set fits in the cache",
                 .suspected = "The figure is that of the cache, not of the memory.",
                 .next_step = "To measure the memory, use arrays of at least eight times the cache.",
                 .concern = CONCERN_METHOD}},
    {check_first_call, .whole_run = true,
     .finding = {"first_call", "The first call dominates",
                 .suspected =
                     "Costs that a process pays once: loading libraries and kernels, and making a context.",
                 .next_step =
                     "Keep the process and its plans alive, and time a second call apart from the first.",
                 .concern = CONCERN_WORK}},
    {check_slow_plans,
     .finding =
         {"slow_plans", "Every FFT plan is slow",
          .suspected =
              "cuFFT compiles kernels for each plan, because the JIT cache is off, full or not writable.",
          .next_step =
              "Unset CUDA_CACHE_DISABLE, point CUDA_CACHE_PATH at a writable folder, and reuse plans.",
          .concern = CONCERN_WORK}},
    {check_short_warmup, .whole_run = true,
     .finding = {"short_warmup", "The warm-up is too short",
                 .suspected = "Clocks, caches or page tables were still settling.",
                 .next_step = "Raise `warmup` until the first timed repetition is like the rest.",
                 .concern = CONCERN_METHOD}},
    {check_drift, .whole_run = true,
     .finding = {"drift", "The figures drift",
                 .suspected =
                     "Heat, or other work that came or went. Ratios suffer less than values, because rounds "
                     "are interleaved.",
                 .next_step = "Let the machine settle, and measure again.", .concern = CONCERN_METHOD}},
    {check_throttling,
     .finding = {"throttling", "The GPU was throttled",
                 .next_step =
                     "Check cooling and power with `nvidia-smi -q -d PERFORMANCE,POWER,TEMPERATURE`."}},
    {check_other_process, .finding = {"other_process", "Another process used the GPU",
                                      .suspected = "It may have taken a share of the GPU or the link.",
                                      .next_step = "Find it with `nvidia-smi`, and measure again without it.",
                                      .concern = CONCERN_METHOD}},
    {check_few_rounds, .whole_run = true,
     .finding = {"few_rounds", "Too few rounds to decide", .topic = TOPIC_METHOD, .concern = CONCERN_METHOD}},
    {check_coarse_values, .whole_run = true,
     .finding = {"coarse_values", "Resolution, not noise, sets the intervals", .topic = TOPIC_METHOD,
                 .concern = CONCERN_METHOD}},
    {check_import_lacks_facts, .finding = {.rule = "import_lacks_facts",
                                           .title = "More facts would let these figures be judged",
                                           .concern = CONCERN_METHOD}},
    {0},
};
