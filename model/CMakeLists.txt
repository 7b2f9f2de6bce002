file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gpuexp_model STATIC ${sources})
set_target_properties(gpuexp_model PROPERTIES POSITION_INDEPENDENT_CODE ON) # for the worker of `python`
target_link_libraries(gpuexp_model PUBLIC gpuexp_base)
