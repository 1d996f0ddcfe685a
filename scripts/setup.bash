# Sourced by the other scripts: installs what is missing, and builds. Where nothing is missing, it
# needs neither root nor a network. Progress goes to standard error.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Under root, boxes run as other users, who must be able to read what is built.
# shellcheck disable=SC2034
callers_umask=$(umask)
umask 022

# Each row is a Debian package and a command that succeeds where it is not needed.
build_packages=(
    "build-essential       has gcc g++ make"
    "cmake                 has cmake"
    "ninja-build           has ninja"
    "pkg-config            has pkg-config"
    "bubblewrap            has bwrap"
    "nodejs                has node"
    "npm                   has npm"
    "libcjson-dev          pkg-config libcjson"
    "libcmocka-dev         pkg-config cmocka"
    "libcurl4-openssl-dev  pkg-config libcurl"
    "libmicrohttpd-dev     pkg-config libmicrohttpd"
    "libnats-dev           pkg-config libnats"
    "libseccomp-dev        pkg-config libseccomp"
    "libsodium-dev         pkg-config libsodium"
    "libsqlite3-dev        pkg-config sqlite3"
    "libunistring-dev      gcc -E -include unistr.h -x c /dev/null"
)

say() {
    echo "warpjudge: $*" >&2
}

fail() {
    say "$*"
    exit 1
}

has() {
    local program
    for program; do
        command -v "$program" >/dev/null || return 1
    done
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_missing ROW...
install_missing() {
    local row words missing=()
    for row; do
        read -ra words <<<"$row"
        "${words[@]:1}" &>/dev/null || missing+=("${words[0]}")
    done
    ((${#missing[@]})) || return 0
    if ! has apt-get || { ((EUID != 0)) && ! has sudo; }; then
        fail "install these Debian packages, or your system's equivalents: ${missing[*]}"
    fi
    say "installing ${missing[*]}"
    as_root apt-get update -qq >&2 || say "some package lists could not be updated"
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# version_at_least VERSION LEAST
version_at_least() {
    printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort
}

# Prints the nvcc that warpjudge will use. The order is that of toolchain_find.
find_nvcc() {
    local nvcc version
    for nvcc in "${WARPJUDGE_NVCC-}" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}" "$root/.toolkit/bin/nvcc" \
        "$(command -v nvcc)" /usr/local/cuda/bin/nvcc; do
        version=$("$nvcc" --version 2>/dev/null | sed -n 's/.*, V//p') || continue
        if version_at_least "$version" 12.4; then
            echo "$nvcc"
            return
        fi
    done
    return 1
}

# A driver cannot load code from a toolkit of a later major version than its own.
cuda_version_to_install() {
    local driver
    driver=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: \(12\.[0-9]*\).*/\1/p') || true
    if [[ -z $driver ]]; then
        echo 13.0
    elif version_at_least "$driver" 12.4; then
        echo "$driver"
    else
        echo 12.4
    fi
}

# install_with_conda CLIENT VERSION FOLDER
install_with_conda() {
    "$1" create --yes --prefix "$3" --override-channels --channel conda-forge \
        "cuda-version=$2" cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-nvdisasm
}

# install_with_pip VERSION FOLDER: NVIDIA's own wheels, which hold nvcc from CUDA 13 on.
install_with_pip() {
    version_at_least "$1" 13 ||
        fail "this GPU driver needs CUDA $1: install that toolkit, or micromamba, and run this again"
    install_missing "python3-pip  python3 -m pip --version"
    python3 -m pip install --quiet --only-binary :all: --target "$2/wheels" \
        "nvidia-cuda-"{nvcc,crt,runtime,cccl}"==$1.*" "nvidia-nvvm==$1.*" &&
        mv "$2/wheels/nvidia/cu${1%%.*}"/* "$2"
}

install_toolkit() {
    local version client partial=$root/.toolkit.partial
    version=$(cuda_version_to_install)
    say "installing the CUDA $version compiler into .toolkit, under NVIDIA's licence"
    rm -rf "$partial"
    client=$(type -P micromamba mamba conda | head -n 1) || true
    if [[ $client ]]; then
        install_with_conda "$client" "$version" "$partial"
    else
        install_with_pip "$version" "$partial"
    fi || fail "could not install it; install the CUDA toolkit yourself, and run this again"
    rm -rf "$root/.toolkit"
    mv "$partial" "$root/.toolkit"
}

prepare() {
    install_missing "${build_packages[@]}" "$@"
    version_at_least "$(node --version)" v18 ||
        fail "the pages need Node.js 18 or later to build, and this is $(node --version)"
    find_nvcc >/dev/null || install_toolkit >&2
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
    local folder=$root/$1 target=$2 nvcc generator=()
    shift 2
    nvcc=$(find_nvcc) || fail "found no CUDA compiler of version 12.4 or later"
    [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING \
        -DWARPJUDGE_NVCC="$nvcc" "$@" >&2
    cmake --build "$folder" --target "$target" --parallel "$(nproc)" >&2
}
