# The registry: which workloads and instruments a program has. Only the registry*.c files read these lists.
# So a test can extend the lists in its own folder, and build programs that have more from the same objects.

# The folders of the workloads. Each has a spec.c, and its operations in gpu.c, cpu.c or fftw.c.
file(GLOB GPUEXP_WORKLOADS CONFIGURE_DEPENDS LIST_DIRECTORIES true ${PROJECT_SOURCE_DIR}/kernels/workloads/*)
list(FILTER GPUEXP_WORKLOADS INCLUDE REGEX "/[a-z0-9_]+$")

# Each defines NAME_instrument (kernels/protocol/spec.h) and NAME_hooks (kernels/worker/instrument.h).
set(GPUEXP_INSTRUMENTS energy counters trace)

# Writes NAME.def for the target, with a line for each further argument.
function(gpuexp_write_list target name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/registry/${target})
  list(JOIN ARGN "\n" lines)
  file(CONFIGURE OUTPUT ${folder}/${name}.def CONTENT "${lines}\n")
  target_include_directories(${target} PRIVATE ${folder})
endfunction()

function(gpuexp_list_instruments target)
  list(TRANSFORM GPUEXP_INSTRUMENTS REPLACE ".+" "INSTRUMENT(\\0)" OUTPUT_VARIABLE lines)
  gpuexp_write_list(${target} instruments ${lines})
endfunction()

# Gives the target the tables of specs. In a program, they take the place of those in gpuexp_specs.
function(gpuexp_register_specs target)
  set(lines)
  foreach(folder IN LISTS GPUEXP_WORKLOADS)
    get_filename_component(name ${folder} NAME)
    list(APPEND lines "WORKLOAD(${name})")
    set(gpu 0)
    set(cpu 0)
    if(EXISTS ${folder}/gpu.c)
      set(gpu 1)
    endif()
    if(EXISTS ${folder}/cpu.c OR EXISTS ${folder}/fftw.c)
      set(cpu 1)
    endif()
    set_source_files_properties(${folder}/spec.c PROPERTIES COMPILE_DEFINITIONS "FOLDER_HAS_GPU=${gpu};FOLDER_HAS_CPU=${cpu}")
  endforeach()
  gpuexp_write_list(${target} workloads ${lines})
  gpuexp_list_instruments(${target})
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/kernels/protocol/registry.c
                                   ${PROJECT_SOURCE_DIR}/kernels/protocol/registry_instruments.c)
endfunction()

# Gives a worker its table of operations. The further arguments are those of gpu, cpu and fftw that it links.
function(gpuexp_register_operations target)
  set(lines)
  foreach(folder IN LISTS GPUEXP_WORKLOADS)
    get_filename_component(name ${folder} NAME)
    foreach(kind IN LISTS ARGN)
      if(EXISTS ${folder}/${kind}.c AND kind STREQUAL "gpu")
        list(APPEND lines "OPERATIONS(${name}, gpu, true)")
      elseif(EXISTS ${folder}/${kind}.c)
        list(APPEND lines "OPERATIONS(${name}, cpu, false)")
      endif()
    endforeach()
  endforeach()
  gpuexp_write_list(${target} operations ${lines})
  gpuexp_list_instruments(${target})
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/kernels/worker/registry.c)
endfunction()
