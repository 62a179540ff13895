#!/bin/sh
# The benchmark of logs, beside lnav and DuckDB. With --large, also at 50 million lines, which takes 8 GB of disk.
# It needs Loghub's samples, in the folder $LOGHUB, and measures the real logs in $LOGS if they are there. Its files stay in build/bench.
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

# peer PROGRAM PACKAGE: prints the path of conda-forge's build of a program, or without micromamba that of the one on the PATH.
peer() {
    if [ ! -x "$folder/$1/bin/$1" ] && command -v micromamba >/dev/null; then
        micromamba create -y -q -p "$folder/$1" -c conda-forge "$2" >&2
    fi
    PATH="$folder/$1/bin:$PATH" command -v "$1" || { echo "The benchmark needs micromamba, or $1, on the PATH." >&2 && exit 2; }
}

installers/setup.sh bench-deps
FAULTLINE_BENCH_DUCKDB=$(peer duckdb duckdb-cli)
FAULTLINE_BENCH_LNAV=$(peer lnav lnav)
FAULTLINE_BENCH_REAL_LOGS=${LOGS:-../shared/data/logs}
FAULTLINE_BENCH_LOG=$(syslog 5000000)
FAULTLINE_BENCH_LARGE_LOG=$([ "${1:-}" != --large ] || syslog 50000000)
export FAULTLINE_BENCH_DUCKDB FAULTLINE_BENCH_LNAV FAULTLINE_BENCH_REAL_LOGS FAULTLINE_BENCH_LOG FAULTLINE_BENCH_LARGE_LOG
exec installers/setup.sh bench logs
