"""The worker of gpuexp's `python` workload. It needs only the standard library; see ../function.h."""

import sys

if sys.version_info < (3, 9):
    sys.exit("gpuexp needs Python 3.9 or later, and " + sys.executable + " is " + sys.version.split()[0])

from gpuexp_worker.serve import main

sys.exit(main(sys.argv[1:]))
