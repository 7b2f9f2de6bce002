gpuexp_program_tests(gpu)
