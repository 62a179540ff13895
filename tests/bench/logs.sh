#!/bin/sh
# The benchmark of logs, beside lnav and DuckDB. With --large, also at 50 million lines, which takes 9 GB of disk.
# It needs Loghub's samples, in the folder $LOGHUB, and either duckdb or micromamba on the PATH. Its files stay in build/bench.
set -eu
cd "$(dirname "$0")/../.."
folder=$PWD/build/bench
mkdir -p "$folder"

# syslog LINES: prints the name of a file of that many lines.
syslog() {
    if [ ! -f "$folder/messages-$1" ]; then
        python3 tests/simulators/make_syslog.py "$1" --loghub "${LOGHUB:-../shared/data/loghub}" >"$folder/draft"
        mv "$folder/draft" "$folder/messages-$1"
    fi
    echo "$folder/messages-$1"
}

installers/setup.sh bench-deps
FAULTLINE_BENCH_DUCKDB=$(command -v duckdb || echo "$folder/duckdb/bin/duckdb")
[ -x "$FAULTLINE_BENCH_DUCKDB" ] || micromamba create -y -q -p "$folder/duckdb" -c conda-forge duckdb-cli
FAULTLINE_BENCH_LOG=$(syslog 5000000)
FAULTLINE_BENCH_LARGE_LOG=$([ "${1:-}" != --large ] || syslog 50000000)
export FAULTLINE_BENCH_DUCKDB FAULTLINE_BENCH_LOG FAULTLINE_BENCH_LARGE_LOG
exec installers/setup.sh bench logs
