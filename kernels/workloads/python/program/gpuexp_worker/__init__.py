"""Runs the functions of a source for gpuexp-python.so, which measures them."""
