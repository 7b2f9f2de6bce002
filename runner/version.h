#pragma once

extern const char gpuexp_version[];

/* The compiler and the kind of build. */
extern const char gpuexp_build[];
