file(GLOB spec_sources CONFIGURE_DEPENDS spec/*.c */spec*.c)
add_library(gpuexp_specs STATIC ${spec_sources})
target_link_libraries(gpuexp_specs PUBLIC gpuexp_base)
