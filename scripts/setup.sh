# Sourced by the other scripts: installs what Shoal needs on Debian or Ubuntu.

# Compilers, an assembler that doubles the speed of H.264, a Vulkan driver that works without a GPU too,
# and the libraries that a window loads.
RUN_PACKAGES=(build-essential nasm libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)

install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Shoal needs the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing the missing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The oldest Rust that builds Shoal, and the one whose lints it is held to.
RUST_MINOR=95

# With -ge, any Rust from that one on will do; with -eq, only that one. Another is left as the default.
install_rust() {
    PATH="${CARGO_HOME:-$HOME/.cargo}/bin:$PATH"
    local minor
    minor=$(cargo --version 2>/dev/null | cut -d. -f2) || true
    test "${minor:-0}" "$1" "$RUST_MINOR" && return
    if ! command -v rustup >/dev/null; then
        install_packages curl ca-certificates
        echo "Installing rustup into ${CARGO_HOME:-$HOME/.cargo}" >&2
        curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none
        hash -r
    fi
    export RUSTUP_TOOLCHAIN="1.$RUST_MINOR.0"
    if [[ $(rustup toolchain list) != *"$RUSTUP_TOOLCHAIN"* ]]; then
        echo "Installing Rust $RUSTUP_TOOLCHAIN" >&2
        rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
    fi
}

WASM=wasm32-unknown-unknown

# Has cargo able to build for WebAssembly. Where rustup cannot add that target, this turns to conda-forge's Rust, with a
# build folder of its own. That is the next release, since conda-forge has no WebAssembly library for this one.
use_rust_for_browsers() {
    local work=${CARGO_TARGET_DIR:-$PWD/target}/browser
    [[ -d $(rustc --print target-libdir --target $WASM) ]] && return
    if [[ ! -d $work/rust ]]; then
        rustup target add $WASM && return
        if ! command -v micromamba >/dev/null; then
            echo "Rust's target $WASM is needed. Add it with rustup, or install micromamba." >&2
            exit 1
        fi
        micromamba create -y -q -p "$work/rust" -c conda-forge rust=1.96 "rust-std-$WASM=1.96"
    fi
    export PATH=$work/rust/bin:$PATH CARGO_TARGET_DIR=$work/build
}

# Without this, Mesa prints a Wayland error at every start where nobody is logged in.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"
