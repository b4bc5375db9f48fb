#!/bin/bash
# Usage: tests/fuzz/run.sh [SECONDS [PARSER...]]
# Fuzzes each parser under AddressSanitizer and UndefinedBehaviorSanitizer. The corpus and any
# input that fails stay in build-fuzz/PARSER.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
seconds=${1:-600}
parsers=("${@:2}")
[ ${#parsers[@]} -gt 0 ] || parsers=(prv pcf row curves perf efg recording perf-stat pcm likwid uprof mess cockpit)

"$root/build.sh" packages build fuzz
[ -f "$build/build.ninja" ] || CC=clang meson setup "$build" "$root" -Dgui=disabled \
    -Db_sanitize=address,undefined -Db_lundef=false -Doptimization=1 \
    -Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'
ninja -C "$build" tests/fuzz-parsers src/headroom-cli
export LSAN_OPTIONS="suppressions='$root/tests/support/leaks.supp'"
cli=$build/src/headroom-cli
sample=$build/sample/synthetic
[ -f "$sample.prv" ] || "$cli" sample "$build/sample"

seed() {
    case $1 in
    prv)
        cp "$sample.pcf" input.pcf
        sed '/^[123]:/,$d' "$sample.prv" >header
        for line in 1 300 2000 5000 9000 14000; do
            { cat header && grep '^[123]:' "$sample.prv" | sed -n "$line,+120p"; } >"corpus/$line"
        done
        { cat header && awk -F: '$3 == 2 && n++ < 60' "$sample.prv"; } >corpus/readers
        ;;
    pcf) split -l 40 "$sample.pcf" corpus/ ;;
    row) cp "$sample.row" corpus/ ;;
    curves)
        cp "$root/curves/xeon-max-9480-hbm.xml" corpus/
        printf '# MB/s cycles\n90000 400\n45000.5\t220\n-3 190\n' >corpus/columns
        printf '{"50": [[1.5, 90], [80, 200]], "100": [[0, 88], [99, 170]]}' >corpus/json
        printf 'read_pct_rounded,bandwidth_smooth,latency_smooth\n50.0,1,90\n50.0,80,200\n' >corpus/csv
        ;;
    perf) cp "$root/tests/fuzz/perf-seed.txt" corpus/ ;;
    recording) cp "$root/tests/fuzz/recording-seed.txt" corpus/ ;;
    efg) "$cli" flow "$sample.prv" -o seed.efg && zcat <seed.efg >corpus/efg ;;
    perf-stat | pcm | likwid | uprof | mess | cockpit)
        python3 "$root/tests/support/counter_files.py" "$1" corpus
        ;;
    esac
}

for parser in "${parsers[@]}"; do
    mkdir -p "$build/$parser/corpus"
    cd "$build/$parser"
    seed "$parser"
    HEADROOM_FUZZ=$parser G_SLICE=always-malloc "$build/tests/fuzz-parsers" corpus \
        -max_total_time="$seconds" -max_len=20000 -timeout=60 -print_final_stats=1
done
