#!/bin/sh
# Builds, runs and tests Faultline on Debian 12, installing the packages that are missing.
set -eu

usage() {
    cat <<'TEXT'
Usage: installers/setup.sh COMMAND
  build      leave an optimised build/faultline
  run        build, and open the demo; with no display, write its report
  test       build, and run the tests; CTest's options may follow
  bench      build, and run the benchmarks
  headless   leave build-headless/faultline, which needs no Qt
  package    leave a .deb and two relocatable archives, one without Qt, in build/packages
  try        try those in a minimal Debian root; it needs root
  lint-deps  install the linters that .ci/run uses
  bench-deps install what tests/bench/logs.sh measures with and against
TEXT
}

CORE_PACKAGES="g++ cmake ninja-build ccache pkg-config tzdata ca-certificates
    libarchive-dev libboost-dev libcctz-dev libcli11-dev libcurl4-openssl-dev libfast-float-dev libfftw3-dev libfmt-dev
    libhpdf-dev libicu-dev libisal-dev libre2-dev libpugixml-dev libsimdjson-dev libsqlite3-dev libtomlplusplus-dev
    libxlsxwriter-dev libxxhash-dev libyaml-dev libzstd-dev rapidjson-dev zlib1g-dev"
# The build with the window also configures the tests, so it needs rapidcheck.
WINDOW_PACKAGES="qt6-base-dev qt6-svg-dev qt6-qpa-plugins libqcustomplot-dev libgl-dev fonts-inter fonts-dejavu-core
    libqpdf-dev librapidcheck-dev"
CLICKHOUSE_LIBRARIES="clickhouse-common libjemalloc2 libpoconetssl80 libpocoutil80 libpocoxml80"
TEST_PACKAGES="locales poppler-utils procps python3 python3-openpyxl qpdf shellcheck xz-utils zstd
    ibsim-utils infiniband-diags libopensm9 libosmcomp5 libosmvendor5 libwrap0 openssl $CLICKHOUSE_LIBRARIES"
# For the tests of `bisect run` and of the health script, which start a local Slurm and so need root.
SLURM_PACKAGES="slurmctld slurmd slurm-client munge"
PACKAGING_PACKAGES="dpkg-dev file patchelf qmake6"
BENCH_PACKAGES="python3 time xz-utils"
LINT_PACKAGES="git clang-19 libclang-rt-19-dev llvm-19 clang-format-19 clang-tidy-19 flake8 mypy shellcheck"

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian: install the equivalents of $1" >&2
        return
    fi
    missing=""
    for package in $1; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing:$missing"
    as_root apt-get update -qq
    # shellcheck disable=SC2086 # one word a package
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

# unpack FOLDER PACKAGE...: for programs that the tests start by themselves. Installed, the servers would start and listen,
# and opensm would manage this machine's real fabric.
unpack() (
    command -v dpkg-deb >/dev/null || return 0
    mkdir -p "$1"
    cd "$1"
    shift
    for package; do
        [ ! -d "usr/share/doc/$package" ] || continue
        apt-get download -qq "$package" || { as_root apt-get update -qq && apt-get download -qq "$package"; }
        dpkg-deb --extract "$package"_*.deb .
        rm "$package"_*.deb
    done
)

# build PRESET FOLDER TARGET
build() {
    [ -f "$2/build.ninja" ] || cmake --preset "$1"
    cmake --build "$2" --target "$3"
}

cd "$(dirname "$0")/.."
case "${1:-}" in
build | run)
    install_missing "$CORE_PACKAGES $WINDOW_PACKAGES"
    build default build faultline
    if [ "$1" = run ]; then
        cd build
        exec ./faultline demo
    fi
    ;;
test)
    install_missing "$CORE_PACKAGES $WINDOW_PACKAGES $TEST_PACKAGES"
    unpack build/opensm opensm
    unpack build/servers clickhouse-server prometheus victoria-metrics
    if [ "$(id -u)" -eq 0 ]; then
        install_missing "$SLURM_PACKAGES"
    fi
    build default build all
    shift
    ctest --test-dir build --output-on-failure --parallel 2 "$@"
    ;;
bench)
    install_missing "$CORE_PACKAGES $WINDOW_PACKAGES $CLICKHOUSE_LIBRARIES curl python3 time"
    unpack build/servers clickhouse-server
    build default build faultline
    build default build faultline_bench
    shift
    build/faultline_bench "$@"
    ;;
headless)
    install_missing "$CORE_PACKAGES"
    build headless build-headless faultline
    ;;
package)
    install_missing "$CORE_PACKAGES $WINDOW_PACKAGES $PACKAGING_PACKAGES"
    build default build faultline
    build default build faultline_headless
    rm -rf build/packages
    (umask 022 && cpack --config build/CPackConfig.cmake -B build/packages)
    rm -r build/packages/_CPack_Packages
    installers/archive.sh build build/packages window
    installers/archive.sh build build/packages headless
    ;;
try)
    install_missing "debootstrap lintian"
    as_root installers/try.sh
    ;;
bench-deps)
    install_missing "$BENCH_PACKAGES"
    ;;
lint-deps)
    install_missing "$CORE_PACKAGES $WINDOW_PACKAGES $LINT_PACKAGES"
    ;;
*)
    usage >&2
    exit 2
    ;;
esac
