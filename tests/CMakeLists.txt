pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Makes a cmocka program and a test of each test_*.c in the calling folder, linked to the given libraries.
function(gpuexp_unit_tests)
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${folder}_${name} ${source})
    target_link_libraries(${folder}_${name} PRIVATE ${ARGN} PkgConfig::CMOCKA)
    add_test(NAME ${folder}/${name} COMMAND ${folder}_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endforeach()
endfunction()

# Makes a test of each test_*.py in the calling folder, with the given label.
function(gpuexp_program_tests label)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  foreach(script IN LISTS scripts)
    get_filename_component(name ${script} NAME_WE)
    add_test(NAME ${folder}/${name} COMMAND Python3::Interpreter -B -m tests.harness tests.${folder}.${name}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${folder}/${name} PROPERTIES
                         LABELS ${label} SKIP_RETURN_CODE 77 ENVIRONMENT GPUEXP_BUILD=${PROJECT_BINARY_DIR})
    if(label STREQUAL gpu)
      set_tests_properties(${folder}/${name} PROPERTIES RUN_SERIAL ON)
    endif()
  endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS folders)
  get_filename_component(folder ${list_file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
