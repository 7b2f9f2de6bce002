# A second worker, from the product's host code and a fake CUDA, beside a copy of gpuexp. See fake.h.
if(NOT GPUEXP_HAS_CUDA)
  return()
endif()

add_library(fake_nvml SHARED nvml.c)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)
target_compile_options(fake_nvml PRIVATE -Wno-missing-prototypes) # its callers use dlsym

if(NOT TARGET gpuexp-worker-fftw)
  message(FATAL_ERROR "The fake cuFFT of the tests needs FFTW: install libfftw3-dev.")
endif()
add_library(fake_cufft SHARED cufft.c)
math(EXPR cufft_major "${CUDAToolkit_VERSION_MAJOR} - 1")
set_target_properties(fake_cufft PROPERTIES OUTPUT_NAME cufft SOVERSION ${cufft_major})
target_include_directories(fake_cufft SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(fake_cufft PRIVATE -Wno-missing-prototypes)
target_link_libraries(fake_cufft PRIVATE PkgConfig::FFTW)

if(GPUEXP_HAS_CUPTI)
  add_library(fake_cupti SHARED cupti/activity.c $<$<BOOL:${GPUEXP_HAS_RANGE_PROFILER}>:cupti/range_profiler.c>)
  set_target_properties(fake_cupti PROPERTIES OUTPUT_NAME cupti SOVERSION ${CUDAToolkit_VERSION_MAJOR})
  target_include_directories(fake_cupti SYSTEM PRIVATE ${GPUEXP_CUPTI_INCLUDES})
  target_link_libraries(fake_cupti PRIVATE m)
  add_dependencies(fake_nvml fake_cupti) # and so of every fake worker
endif()

add_library(fake_cublas SHARED cublas.c)
set_target_properties(fake_cublas PROPERTIES OUTPUT_NAME cublas SOVERSION ${CUDAToolkit_VERSION_MAJOR})
target_include_directories(fake_cublas SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_options(fake_cublas PRIVATE -Wno-missing-prototypes)
target_link_libraries(fake_cublas PRIVATE m)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(nvml|cufft|cublas)\\.c$")
add_library(fake_cuda OBJECT ${sources})
set_target_properties(fake_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(fake_cuda PRIVATE gpuexp_worker_gpu)

function(gpuexp_link_fake target)
  target_link_libraries(${target} PRIVATE fake_cuda gpuexp_worker_host gpuexp_worker_gpu)
  gpuexp_register_operations(${target} gpu cpu)
  target_link_options(${target} PRIVATE LINKER:--wrap=free_memory LINKER:--wrap=module_load
                      LINKER:--wrap=host_function_call LINKER:--wrap=toolkit_open)
endfunction()

# Makes a gpuexp-worker on the fake CUDA in the calling folder, with any further sources.
function(gpuexp_fake_worker target)
  add_executable(${target} ${ARGN})
  gpuexp_link_fake(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gpuexp-worker ENABLE_EXPORTS ON # for the fake libraries
                                             RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${target} fake_nvml fake_cufft fake_cublas gpuexp-worker-fftw)
endfunction()

gpuexp_fake_worker(fake_worker)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/gpuexp-worker-fftw ${CMAKE_CURRENT_BINARY_DIR}/gpuexp-worker-fftw SYMBOLIC)

# The same for `python`. It hides no symbol, so the functions of a test can call the fake CUDA.
add_library(fake_python MODULE)
gpuexp_link_fake(fake_python)
target_link_options(fake_python PRIVATE LINKER:-Bsymbolic)
set_target_properties(fake_python PROPERTIES PREFIX "" OUTPUT_NAME gpuexp-python)
add_dependencies(fake_worker fake_python gpuexp-python-program)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/gpuexp-python.pyz ${CMAKE_CURRENT_BINARY_DIR}/gpuexp-python.pyz SYMBOLIC)

set(copy ${CMAKE_CURRENT_BINARY_DIR}/gpuexp)
add_custom_command(OUTPUT ${copy} COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:gpuexp> ${copy} DEPENDS gpuexp VERBATIM)
add_custom_target(fake_gpuexp ALL DEPENDS ${copy} fake_worker)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenarios ${CMAKE_CURRENT_BINARY_DIR}/scenarios SYMBOLIC)

find_path(GPUEXP_NVTX_HEADERS nvtx3/nvToolsExt.h HINTS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(GPUEXP_HAS_CUPTI AND GPUEXP_NVTX_HEADERS)
  add_subdirectory(driver)
endif()
