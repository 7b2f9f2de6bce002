file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gpuexp_base STATIC ${sources})
target_link_libraries(gpuexp_base PUBLIC PkgConfig::JANSSON m)
