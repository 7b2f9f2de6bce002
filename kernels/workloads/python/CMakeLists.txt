# The worker of `python`: a program for the user's interpreter, and the library that it loads. See function.h.

set(GPUEXP_WORKLOADS ${CMAKE_CURRENT_SOURCE_DIR})
add_library(gpuexp-python MODULE)
foreach(part IN LISTS worker_parts)
  set(objects $<TARGET_OBJECTS:${part}>)
  target_sources(gpuexp-python PRIVATE "$<FILTER:${objects},EXCLUDE,\\.dir/(\\./)?(workloads/|worker/main)>"
                                       "$<FILTER:${objects},INCLUDE,\\.dir/(\\./)?workloads/python/>")
endforeach()
target_link_libraries(gpuexp-python PRIVATE gpuexp_specs PkgConfig::HWLOC Threads::Threads ${CMAKE_DL_LIBS})
if(GPUEXP_HAS_CUDA)
  target_link_libraries(gpuexp-python PRIVATE $<TARGET_NAME_IF_EXISTS:gpuexp_cupti> CUDA::cudart_static)
  set_target_properties(gpuexp-python PROPERTIES LINKER_LANGUAGE CUDA)
  gpuexp_register_operations(gpuexp-python gpu cpu)
else()
  target_sources(gpuexp-python PRIVATE ${no_cuda_sources})
  gpuexp_register_operations(gpuexp-python cpu)
endif()
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(gpuexp-python PRIVATE LINKER:--version-script=${exports} LINKER:-Bsymbolic)
set_target_properties(gpuexp-python PROPERTIES PREFIX "" LINK_DEPENDS ${exports}
                                               LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# One file, which Python runs as it is, and beside which it writes no cache.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/program program/*.py)
list(TRANSFORM modules PREPEND program/ OUTPUT_VARIABLE sources)
set(archive ${PROJECT_BINARY_DIR}/gpuexp-python.pyz)
add_custom_command(OUTPUT ${archive} COMMAND ${CMAKE_COMMAND} -E tar cf ${archive} --format=zip ${modules}
                   WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/program DEPENDS ${sources} VERBATIM)
add_custom_target(gpuexp-python-program DEPENDS ${archive})
add_dependencies(gpuexp-worker gpuexp-python gpuexp-python-program)
