#!/usr/bin/env bash
# Fuzzes each parser for SECONDS, from its seeds and a fixed random seed. A failing input is left in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:?usage: $0 SECONDS}

CC=clang cmake -S . -B build-fuzz --log-level=ERROR -DBUILD_TESTING=ON -DGPUEXP_CUDA=OFF -DGPUEXP_SANITIZE=ON -DGPUEXP_FUZZ=ON
cmake --build build-fuzz --parallel "$(nproc)" --target fuzzers >/dev/null
for seeds in tests/fuzz/seeds/*; do
    name=${seeds##*/}
    rm -rf "build-fuzz/corpus/$name"
    mkdir -p "build-fuzz/corpus/$name"
    "build-fuzz/tests/fuzz_$name" -seed=1 -max_total_time="$seconds" -max_len=4096 -timeout=20 \
        -artifact_prefix=build-fuzz/ "build-fuzz/corpus/$name" "$seeds/" >"build-fuzz/$name.log" 2>&1 ||
        { tail -n 60 "build-fuzz/$name.log" && exit 1; }
    echo "$name: $(tail -n 1 "build-fuzz/$name.log")"
done
