file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(gpuexp_reports STATIC ${sources})
gpuexp_embed(gpuexp_reports document/page.css)
target_link_libraries(gpuexp_reports PUBLIC gpuexp_store gpuexp_base)
