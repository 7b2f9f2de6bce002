# A file's name says where it goes, so a new workload needs no line here:
#   protocol/, workloads/*/spec*.c    gpuexp_specs, which the runner links too
#   cuda/, workloads/*/gpu*.c, *.cu   the worker, if there is CUDA; otherwise no_cuda/ stands in for them
#   cuda/cupti*.c                     gpuexp_cupti, if there are CUPTI's headers; otherwise cuda/no_cupti.c
#   cuda/range_profiler.c             the worker, if those are of 12.6 or later; otherwise cuda/no_range_profiler.c
#   workloads/*/fftw*.c               gpuexp-worker-fftw, if there is FFTW
#   trace/                            the tracer and its auditor, if there are CUPTI's headers
#   the rest                          every worker

file(GLOB spec_sources CONFIGURE_DEPENDS protocol/*.c workloads/*/spec*.c)
file(GLOB gpu_sources CONFIGURE_DEPENDS cuda/*.c workloads/*/gpu*.c)
file(GLOB device_sources CONFIGURE_DEPENDS cuda/*.cu workloads/*/*.cu)
file(GLOB no_cuda_sources CONFIGURE_DEPENDS no_cuda/*.c)
file(GLOB fftw_sources CONFIGURE_DEPENDS workloads/*/fftw*.c)
file(GLOB host_sources CONFIGURE_DEPENDS worker/*.c workloads/*/*.c)
list(REMOVE_ITEM host_sources ${spec_sources} ${gpu_sources} ${fftw_sources})
list(FILTER gpu_sources EXCLUDE REGEX "/cuda/(no_)?(cupti[a-z_]*|range_profiler)\\.c$")
list(FILTER spec_sources EXCLUDE REGEX "/protocol/registry")
list(FILTER host_sources EXCLUDE REGEX "/worker/registry\\.c$")

set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the worker of `python` is a shared library

add_library(gpuexp_specs STATIC ${spec_sources})
gpuexp_register_specs(gpuexp_specs)
target_link_libraries(gpuexp_specs PUBLIC gpuexp_model PkgConfig::MD)

add_library(gpuexp_worker_host OBJECT ${host_sources})
target_link_libraries(gpuexp_worker_host PUBLIC gpuexp_specs PkgConfig::HWLOC PkgConfig::MD Threads::Threads)

# Shared libraries can take it in: see cuda/cupti.h.
if(GPUEXP_HAS_CUPTI)
  file(GLOB cupti_sources CONFIGURE_DEPENDS cuda/cupti*.c)
  add_library(gpuexp_cupti STATIC ${cupti_sources})
  target_include_directories(gpuexp_cupti SYSTEM PUBLIC ${GPUEXP_CUPTI_INCLUDES})
  target_compile_definitions(gpuexp_cupti PRIVATE CUPTI_LIBRARIES="${GPUEXP_CUPTI_LIBRARIES}")
  target_link_libraries(gpuexp_cupti PUBLIC gpuexp_base Threads::Threads ${CMAKE_DL_LIBS})
endif()

if(GPUEXP_HAS_CUDA)
  add_library(gpuexp_worker_gpu OBJECT ${gpu_sources})
  target_include_directories(gpuexp_worker_gpu SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(gpuexp_worker_gpu PUBLIC gpuexp_worker_host ${CMAKE_DL_LIBS})
  if(GPUEXP_HAS_CUPTI)
    target_link_libraries(gpuexp_worker_gpu PUBLIC gpuexp_cupti)
  else()
    target_sources(gpuexp_worker_gpu PRIVATE cuda/no_cupti.c)
  endif()
  if(GPUEXP_HAS_RANGE_PROFILER)
    target_sources(gpuexp_worker_gpu PRIVATE cuda/range_profiler.c)
  else()
    target_sources(gpuexp_worker_gpu PRIVATE cuda/no_range_profiler.c)
  endif()
  set_source_files_properties(cuda/toolkit.c workloads/kernel/gpu_nvrtc.c workloads/kernel/gpu_nvcc.c
                              PROPERTIES COMPILE_DEFINITIONS
                              "TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\";TOOLKIT_NVCC=\"${CMAKE_CUDA_COMPILER}\"")
  add_library(gpuexp_worker_device OBJECT ${device_sources})
  set(worker_parts gpuexp_worker_host gpuexp_worker_gpu gpuexp_worker_device)
  add_executable(gpuexp-worker)
  target_link_libraries(gpuexp-worker PRIVATE ${worker_parts} CUDA::cudart_static)
  gpuexp_register_operations(gpuexp-worker gpu cpu)
else()
  set(worker_parts gpuexp_worker_host)
  add_executable(gpuexp-worker ${no_cuda_sources})
  target_link_libraries(gpuexp-worker PRIVATE gpuexp_worker_host)
  gpuexp_register_operations(gpuexp-worker cpu)
endif()

# Static cuFFT has a worker of its own, because its kernels would weigh on the start of every other cell.
# cuda/cufft.c looks its functions up by name, so the linker is told to keep and export them.
if(GPUEXP_HAS_CUDA AND GPUEXP_STATIC_CUFFT)
  add_executable(gpuexp-worker-static)
  target_link_libraries(gpuexp-worker-static PRIVATE ${worker_parts} ${GPUEXP_STATIC_CUFFT_ARCHIVE} CUDA::culibos
                                                     CUDA::cudart_static)
  set_target_properties(gpuexp-worker-static PROPERTIES ENABLE_EXPORTS ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
  foreach(name Create MakePlanMany SetStream Destroy GetVersion ExecC2C ExecR2C ExecC2R ExecZ2Z ExecD2Z ExecZ2D)
    target_link_options(gpuexp-worker-static PRIVATE "$<HOST_LINK:LINKER:--undefined=cufft${name}>")
  endforeach()
  gpuexp_register_operations(gpuexp-worker-static gpu cpu)
  add_dependencies(gpuexp-worker gpuexp-worker-static)
endif()

# FFTW is GPL, so it has a worker of its own, and nothing else links it. Its threads have no pkg-config file.
pkg_check_modules(FFTW QUIET IMPORTED_TARGET GLOBAL fftw3 fftw3f)
find_library(FFTW_DOUBLE_THREADS fftw3_threads HINTS ${FFTW_LIBRARY_DIRS})
find_library(FFTW_SINGLE_THREADS fftw3f_threads HINTS ${FFTW_LIBRARY_DIRS})
if(FFTW_FOUND AND FFTW_DOUBLE_THREADS AND FFTW_SINGLE_THREADS)
  add_executable(gpuexp-worker-fftw ${no_cuda_sources} ${fftw_sources})
  target_link_libraries(gpuexp-worker-fftw PRIVATE gpuexp_worker_host ${FFTW_DOUBLE_THREADS} ${FFTW_SINGLE_THREADS}
                                                   PkgConfig::FFTW)
  gpuexp_register_operations(gpuexp-worker-fftw cpu fftw)
  add_dependencies(gpuexp-worker gpuexp-worker-fftw)
else()
  message(NOTICE "gpuexp: building without FFTW, so FFTs on the CPU will be skipped. For them, install libfftw3-dev.")
endif()

add_subdirectory(workloads/python)
if(GPUEXP_HAS_CUPTI)
  add_subdirectory(trace)
endif()
