# What is installed. The programs find each other and the scenarios relative to themselves, so the
# folders under the prefix are fixed. The FFTW worker is under the GPL, so it is a package of its own. The worker
# that holds all of cuFFT is in none.

add_executable(gpuexp_manual manual.c)
gpuexp_embed(gpuexp_manual gpuexp.1.in)
target_link_libraries(gpuexp_manual PRIVATE gpuexp_runner)
set_target_properties(gpuexp_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT gpuexp.1 COMMAND gpuexp_manual > gpuexp.1 DEPENDS gpuexp_manual)
add_custom_command(OUTPUT scenario.schema.json COMMAND gpuexp schema > scenario.schema.json DEPENDS gpuexp)
add_custom_target(installable ALL DEPENDS gpuexp gpuexp-worker gpuexp.1 scenario.schema.json)

# The tarball keeps its libraries in lib/gpuexp. The old kind of path also serves the libraries' own needs.
# It is set at link time, because CMake's placeholder for it would search the current folder.
foreach(program gpuexp gpuexp-worker gpuexp-worker-fftw)
  if(NOT TARGET ${program})
    continue()
  endif()
  set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/../lib/gpuexp INSTALL_RPATH_USE_LINK_PATH ON
                                              BUILD_WITH_INSTALL_RPATH ON)
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags LINKER:--as-needed)
endforeach()
set_target_properties(gpuexp-python PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON
                                               BUILD_WITH_INSTALL_RPATH ON)
target_link_options(gpuexp-python PRIVATE LINKER:--disable-new-dtags LINKER:--as-needed)
# The interpreter must also stay free to load the frameworks' own, newer libstdc++.
if(GPUEXP_HAS_CUDA AND NOT GPUEXP_SANITIZE)
  target_link_options(gpuexp-python PRIVATE -static-libstdc++ -static-libgcc)
  target_link_options(gpuexp-worker PRIVATE -static-libstdc++ -static-libgcc)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
install(TARGETS gpuexp gpuexp-worker DESTINATION bin)
install(TARGETS gpuexp-python DESTINATION lib/gpuexp)
install(FILES ${PROJECT_BINARY_DIR}/gpuexp-python.pyz DESTINATION lib/gpuexp)
if(TARGET gpuexp-tracer)
  install(TARGETS gpuexp-tracer gpuexp-auditor DESTINATION lib/gpuexp)
endif()
install(DIRECTORY ../scenarios DESTINATION share/gpuexp)
install(FILES ../Makefile.sweep ${CMAKE_CURRENT_BINARY_DIR}/scenario.schema.json DESTINATION share/gpuexp)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gpuexp.1 DESTINATION share/man/man1)
install(FILES gpuexp.bash RENAME gpuexp DESTINATION share/bash-completion/completions)
install(FILES ../README.md ../LICENSE ../NOTICES.md ../runner/catalogue/cards.yaml ../runner/catalogue/normal.yaml
        DESTINATION share/doc/gpuexp)
install(FILES ../LICENSE RENAME copyright DESTINATION share/doc/gpuexp)
install(DIRECTORY ../docs DESTINATION share/doc/gpuexp)
set(CPACK_COMPONENTS_ALL main)
if(TARGET gpuexp-worker-fftw)
  install(TARGETS gpuexp-worker-fftw DESTINATION bin COMPONENT fftw)
  install(FILES ../LICENSE DESTINATION share/doc/gpuexp-worker-fftw COMPONENT fftw)
  install(FILES fftw.copyright RENAME copyright DESTINATION share/doc/gpuexp-worker-fftw COMPONENT fftw)
  list(APPEND CPACK_COMPONENTS_ALL fftw)
endif()
if(TARGET gpuexp-worker-static)
  set_target_properties(gpuexp-worker-static PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS gpuexp-worker-static DESTINATION bin COMPONENT optional)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME gpuexp)
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS gpuexp-worker-fftw)
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "libsqlite3-0 (>= 3.37)") # for STRICT tables, which no symbol shows
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The gpuexp authors")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "Expands a YAML scenario into a matrix of cells, stores every sample in SQLite,
and reports what the varied variable did and how sure that is.")
set(CPACK_DEBIAN_FFTW_PACKAGE_NAME gpuexp-worker-fftw)
set(CPACK_DEBIAN_FFTW_PACKAGE_DEPENDS "gpuexp (= ${PROJECT_VERSION})") # they must speak the same protocol
set(CPACK_DEBIAN_FFTW_DESCRIPTION "The worker that runs gpuexp's fft and frames workloads on the CPU. It links FFTW,
and is under the GPL.")
include(CPack)
