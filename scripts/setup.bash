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
    "libarchive-dev        pkg-config libarchive"
    "libcjose-dev          pkg-config cjose"
    "libcjson-dev          pkg-config libcjson"
    "libcmocka-dev         pkg-config cmocka"
    "libcurl4-openssl-dev  pkg-config libcurl"
    "libjansson-dev        pkg-config jansson"
    "libmicrohttpd-dev     pkg-config libmicrohttpd"
    "libnats-dev           pkg-config libnats"
    "libseccomp-dev        pkg-config libseccomp"
    "libsodium-dev         pkg-config libsodium"
    "libsqlite3-dev        pkg-config sqlite3"
    "libssl-dev            pkg-config libcrypto"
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

# Prints nothing where there is none.
conda_client() {
    type -P micromamba mamba conda | head -n 1 || true
}

# install_with_conda CLIENT VERSION FOLDER
install_with_conda() {
    "$1" create --yes --prefix "$3" --override-channels --channel conda-forge \
        "cuda-version=$2" cuda-nvcc-impl cuda-cudart-dev cuda-cccl cuda-nvdisasm
}

# install_with_pip VERSION FOLDER: NVIDIA's own wheels, which hold nvcc from CUDA 13 on.
install_with_pip() {
    install_missing "python3-pip  python3 -m pip --version"
    python3 -m pip install --quiet --only-binary :all: --target "$2/wheels" \
        "nvidia-cuda-"{nvcc,crt,runtime,cccl}"==$1.*" "nvidia-nvvm==$1.*" &&
        mv "$2/wheels/nvidia/cu${1%%.*}"/* "$2"
}

# distribution_packages VERSION: whether apt offers that release of CUDA, as Debian's non-free does.
distribution_packages() {
    [[ $(apt-cache policy nvidia-cuda-toolkit 2>/dev/null) == *"Candidate: $1."* ]]
}

# install_toolkit VERSION
install_toolkit() {
    local client partial=$root/.toolkit.partial
    client=$(conda_client)
    if [[ ! $client ]] && ! version_at_least "$1" 13; then
        distribution_packages "$1" ||
            fail "this host needs CUDA $1: install that toolkit, or micromamba, and run this again"
        install_missing "nvidia-cuda-toolkit false"
        return
    fi
    say "installing the CUDA $1 compiler into .toolkit, under NVIDIA's licence"
    rm -rf "$partial"
    if [[ $client ]]; then
        install_with_conda "$client" "$1" "$partial"
    else
        install_with_pip "$1" "$partial"
    fi || fail "could not install it; install the CUDA toolkit yourself, and run this again"
    rm -rf "$root/.toolkit"
    mv "$partial" "$root/.toolkit"
}

# make_python FOLDER CONDA_SPEC...: a Python of its own, from conda-forge if it can be, with those
# packages. Otherwise it is an empty virtual environment.
make_python() {
    local client
    client=$(conda_client)
    if [[ $client ]]; then
        "$client" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
            python=3.12 "${@:2}"
    else
        install_missing "python3-venv  python3 -m ensurepip --version"
        python3 -m venv "$1"
    fi
}

has_triton() {
    compgen -G "$1/lib/python3*/site-packages/triton/__init__.py" >/dev/null
}

# install_triton FOLDER. conda-forge's package would also bring NVIDIA's tools, which the judge takes
# from its own toolkit, so only the libraries that it links are installed with it.
install_triton() {
    local client
    client=$(conda_client)
    say "installing Triton into $1"
    make_python "$1" libstdcxx libzlib zstd || return
    if [[ $client ]]; then
        "$client" install --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
            --no-deps 'triton=3.6=*py312*'
    else
        "$1/bin/pip" install --quiet --only-binary :all: 'triton==3.6.*'
    fi
}

# Sets `nvcc`. A toolkit that has just been installed may yet lack its g++.
prepare_toolchain() {
    local found value tried=
    while read -r found value < <("$root/scripts/find-toolchain") && [[ $tried != *$found* ]]; do
        tried+=" $found"
        case $found in
        nvcc)
            nvcc=$value
            # For the tests, which also run it by itself.
            NVCC_APPEND_FLAGS=$("$root/scripts/find-toolchain" --options)
            export NVCC_APPEND_FLAGS
            return
            ;;
        toolkit) install_toolkit "$value" >&2 ;;
        compiler) install_missing "$value false" ;;
        *) fail "$value" ;;
        esac
    done
    fail "there is still no CUDA compiler that suits this host; it lacks the $found $value"
}

prepare() {
    install_missing "${build_packages[@]}" "$@"
    version_at_least "$(node --version)" v18 ||
        fail "the pages need Node.js 18 or later to build, and this is $(node --version)"
    prepare_toolchain
}

# build FOLDER TARGET [CMAKE OPTION...]
build() {
    local folder=$root/$1 target=$2 generator=()
    shift 2
    [[ -f $folder/CMakeCache.txt ]] || generator=(-G Ninja)
    cmake -S "$root" -B "$folder" "${generator[@]}" --log-level=WARNING \
        -DWARPJUDGE_NVCC="$nvcc" "$@" >&2
    cmake --build "$folder" --target "$target" --parallel "$(nproc)" >&2
}
