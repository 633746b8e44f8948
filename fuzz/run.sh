#!/usr/bin/env bash
# Usage: fuzz/run.sh TARGET SECONDS. Runs libFuzzer on stable Rust; findings land in fuzz/artifacts.
set -euo pipefail
cd "$(dirname "$0")"
host=$(rustc -vV | sed -n 's/^host: //p')
coverage="-C passes=sancov-module"
for option in level=4 inline-8bit-counters pc-table trace-compares; do
    coverage+=" -C llvm-args=-sanitizer-coverage-$option"
done
RUSTFLAGS=$coverage cargo build --quiet --release --target "$host"
mkdir -p "corpus/$1" artifacts
"${PYTHON:-python3}" seeds.py "$1" "corpus/$1"
exec "target/$host/release/$1" "corpus/$1" -max_total_time="$2" -max_len=12000 -timeout=20 \
    -rss_limit_mb=1024 -artifact_prefix="artifacts/$1-" -print_final_stats=1
