#!/bin/bash
# Usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
# Fuzzes each target under AddressSanitizer and UndefinedBehaviorSanitizer. The corpus and any
# input that fails stay in build-fuzz/TARGET.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
fuzzer=$build/tests/fuzz-parsers
seconds=${1:-600}
targets=("${@:2}")

"$root/build.sh" packages build fuzz
[ -f "$build/build.ninja" ] || CC=clang meson setup "$build" "$root" -Dgui=disabled \
    -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1 \
    -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C "$build" tests/fuzz-parsers src/headroom-cli
export LSAN_OPTIONS="suppressions='$root/tests/support/leaks.supp'" G_SLICE=always-malloc
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=8 # which is faster
unset XDG_CONFIG_HOME XDG_DATA_HOME
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <("$fuzzer")

for target in "${targets[@]}"; do
    mkdir -p "$build/$target"
    cd -P "$build/$target"
    export HOME=$PWD
    rm -rf .config .local
    python3 -B "$root/tests/fuzz/seeds.py" "$build/src/headroom-cli" "$target"
    HEADROOM_FUZZ=$target "$fuzzer" corpus -max_total_time="$seconds" -max_len=6000 -timeout=60 \
        -print_final_stats=1
done
