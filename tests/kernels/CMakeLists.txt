# The parts of the worker that need neither CUDA nor a binding.
file(GLOB command_parts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/workloads/command/*.c)
list(FILTER command_parts EXCLUDE REGEX "/(cpu|spec)\\.c$")
add_library(worker_parts STATIC ${command_parts}
            ${PROJECT_SOURCE_DIR}/kernels/cuda/pcie.c ${PROJECT_SOURCE_DIR}/kernels/worker/free_memory.c
            ${PROJECT_SOURCE_DIR}/kernels/cuda/kernel_time.c ${PROJECT_SOURCE_DIR}/kernels/cuda/counter_sums.c
            ${PROJECT_SOURCE_DIR}/kernels/worker/steady.c ${PROJECT_SOURCE_DIR}/kernels/worker/match.c
            ${PROJECT_SOURCE_DIR}/kernels/worker/warmup.c ${PROJECT_SOURCE_DIR}/kernels/worker/enough.c
            ${PROJECT_SOURCE_DIR}/kernels/worker/numa_maps.c ${PROJECT_SOURCE_DIR}/kernels/worker/streaming.c ${PROJECT_SOURCE_DIR}/kernels/workloads/kernel/compare.c)
target_link_libraries(worker_parts PUBLIC gpuexp_specs)

gpuexp_unit_tests(worker_parts)
gpuexp_program_tests(kernels)

# The second cannot be unloaded, like many libraries in C++.
if(GPUEXP_HAS_CUDA)
  foreach(library host_functions resident_functions)
    add_library(${library} MODULE host_functions.c)
    target_include_directories(${library} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    target_compile_options(${library} PRIVATE -Wno-missing-prototypes)
  endforeach()
  target_link_options(resident_functions PRIVATE LINKER:-z,nodelete)
endif()
