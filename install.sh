#!/usr/bin/env bash
# Builds anyBLAS with CMake; on request it also fetches the dependencies, installs, tests and runs a benchmark.
set -euo pipefail

usage() {
    cat <<'EOF'
Usage: ./install.sh [options]

  -d, --dependencies       install what this build needs (apt; this step alone needs root)
  -c, --clients            also build anyblas-bench, anyblas-info, anyblas-tune and the simulator
  -i, --install            install after building
      --prefix DIR         where to install (default /usr/local)
  -a, --architecture LIST  GPU ISAs to build for: "gfx1010;sm_90", all or none (default: this machine's)
  -p, --package            make a .tar.gz, and a .deb where dpkg-dev is installed, in the build directory
      --bench              build the clients, then time one GEMM and check its result
      --test               build the tests and run them
      --report             build the tests, then test, tune and time this machine's GPU, and write a report
      --build-dir DIR      where to build (default build/release)
  -h, --help

It compiles with the newest clang unless CXX is set. CMAKE_BUILD_PARALLEL_LEVEL limits the jobs.
EOF
}

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

source_dir=$(cd "$(dirname "$0")" && pwd)
build_dir=$source_dir/build/release
prefix=/usr/local
targets=
dependencies=OFF clients=OFF install=OFF package=OFF bench=OFF tests=OFF run_tests=OFF report=OFF

options=$(getopt -n install.sh -o dcipa:h \
    -l dependencies,clients,install,package,prefix:,architecture:,bench,test,report,build-dir:,help -- "$@") || fail "see --help"
eval "set -- $options"
while [[ $1 != -- ]]; do
    case $1 in
        -d | --dependencies) dependencies=ON ;;
        -c | --clients) clients=ON ;;
        -i | --install) install=ON ;;
        -p | --package) package=ON ;;
        --prefix) prefix=$(realpath -m "$2") && shift ;;
        -a | --architecture) targets=$2 && shift ;;
        --bench) bench=ON clients=ON ;;
        --test) run_tests=ON tests=ON clients=ON ;;
        --report) report=ON tests=ON clients=ON ;;
        --build-dir) build_dir=$(realpath -m "$2") && shift ;;
        -h | --help) usage && exit ;;
    esac
    shift
done
[[ $# -eq 1 ]] || fail "unexpected argument '$2'; see --help"

# Reads names such as clang-19 and prints the highest version, or nothing.
newest_version() { sed -nE 's/^clang(\+\+)?-([0-9]+)( .*)?$/\2/p' | sort -n | tail -n 1; }

needed_packages() {
    local clang=$1 msgpack=$2
    echo "clang$clang" "lld$clang" cmake ninja-build pkg-config libfmt-dev libyaml-cpp-dev libzstd-dev "$msgpack"
    [[ $clients == OFF ]] || echo libcli11-dev libblis-serial-dev libboost-context-dev
    [[ $tests == OFF ]] || echo g++ gfortran make "llvm$clang" "libclang-rt$clang-dev" libgtest-dev libgmock-dev libblas3 libblas-test
    [[ $tests == OFF && $package == OFF ]] || echo dpkg-dev file
}

install_dependencies() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. Install your system's counterparts of these Debian packages; CMake will name"
        echo "any that is still missing:"
        needed_packages "" libmsgpack-cxx-dev
        return
    fi
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    if [[ $EUID -ne 0 ]]; then
        command -v sudo >/dev/null || fail "-d needs root or sudo"
        apt=(sudo "${apt[@]}")
    fi
    "${apt[@]}" update
    local version packages msgpack=libmsgpack-cxx-dev
    version=$(apt-cache search --names-only '^clang-[0-9]+$' | newest_version)
    [[ -n $version ]] || fail "apt offers no clang"
    apt-cache show "$msgpack" &>/dev/null || msgpack=libmsgpack-dev # its name up to Ubuntu 22.04
    read -ra packages <<<"$(needed_packages "-$version" "$msgpack" | xargs)"
    echo "Installing ${packages[*]}"
    "${apt[@]}" install -y --no-install-recommends "${packages[@]}" >/dev/null
}

[[ $dependencies == OFF ]] || install_dependencies

for tool in cmake ninja; do
    command -v $tool >/dev/null || fail "$tool is missing; -d installs the dependencies"
done
if [[ -z ${CXX:-} ]]; then
    version=$(compgen -c clang++- | newest_version || true)
    export CXX=clang++${version:+-$version} CC=${CC:-clang${version:+-$version}}
    command -v "$CXX" >/dev/null || fail "clang is missing; -d installs the dependencies, or set CXX"
fi

cmake -S "$source_dir" -B "$build_dir" -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DANYBLAS_TARGETS="$targets" -DANYBLAS_BUILD_CLIENTS=$clients -DANYBLAS_BUILD_TESTS=$tests
cmake --build "$build_dir"

[[ $run_tests == OFF ]] || ctest --test-dir "$build_dir" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --output-on-failure --no-tests=error
[[ $bench == OFF ]] ||
    "$build_dir/bin/anyblas-bench" -f gemm -r f32_r -m 2048 -n 2048 -k 2048 --lda 2048 --ldb 2048 --ldc 2048 -v 1
if [[ $package == ON ]]; then
    generators=TGZ
    ! command -v dpkg-shlibdeps >/dev/null || generators+=';DEB'
    (cd "$build_dir" && cpack -G "$generators")
fi
[[ $install == OFF ]] || cmake --install "$build_dir"
[[ $report == OFF ]] || "$build_dir/bin/anyblas-report"
