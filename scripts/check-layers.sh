#!/usr/bin/env bash
# Holds the folders to their one-way dependencies: see docs/architecture.md.
set -euo pipefail
cd "$(dirname "$0")/.."
status=0

# refuse REASON PATTERN PATHSPEC...
refuse() {
    if git grep --untracked -nP "$2" -- "${@:3}"; then
        echo "error: $1" >&2
        status=1
    fi
}

# may_use FOLDER ALTERNATIVES
may_use() {
    refuse "$1 may include only $2" "^#include \"(?!($2)/)[^\"]*/" "$1"
}

may_use base 'base'
may_use store 'base|store'
may_use reports 'base|store|reports'
may_use kernels 'base|kernels'
may_use kernels/spec 'base|kernels/spec'
may_use runner 'base|store|reports|runner|kernels/spec'

product=(base store reports runner kernels packaging)
refuse 'SQLite belongs in store/' '^#include <sqlite3' "${product[@]}" ':!store'
refuse 'CUDA belongs in kernels/' '^#include <(cuda|cufft|nvrtc|nvml|nvtx)' "${product[@]}" ':!kernels'
refuse 'a spec has no CUDA' '^#include (<cuda|"kernels/(gpu|worker)/)' kernels/spec 'kernels/*/spec*'
refuse 'FFTW belongs in its own worker' '^#include <fftw' "${product[@]}" ':!kernels/*fftw*'
exit "$status"
