add_test(NAME slurm/test_submit
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cluster.sh ${Python3_EXECUTABLE} -B -m tests.harness tests.slurm.test_submit
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(slurm/test_submit PROPERTIES
                     LABELS slurm SKIP_RETURN_CODE 77 COST 1000 ENVIRONMENT GPUEXP_BUILD=${PROJECT_BINARY_DIR})
