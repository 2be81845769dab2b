#!/usr/bin/env bash
# Checks patdb for other systems, from x86-64 Linux.
#
#     scripts/check-systems.sh                    that it compiles for Windows, macOS and ARM
#     scripts/check-systems.sh windows [ARGS]     runs the tests under Wine; needs wine and MinGW's gcc
#     scripts/check-systems.sh arm [ARGS]         runs them under qemu-user; needs that and a cross gcc
#
# ARGS go to each test program, and so can choose tests by name.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/targets.sh
source scripts/targets.sh
export CARGO_TARGET_DIR=$PWD/target/other

# For a target whose standard library only rustup has. Without it, `std` has cargo build that too.
need_or_build() {
    std=()
    if ! rustup target add "$1" 2>/dev/null; then
        need_rust rust-src
        export RUSTC_BOOTSTRAP=1
        std=(-Zbuild-std)
    fi
}

compile() {
    local targets=(x86_64-pc-windows-msvc aarch64-apple-darwin) arm=aarch64-unknown-linux-gnu
    local check=(cargo check --locked --package patdb --package patdb-python)
    export RUSTFLAGS="-D warnings"
    need_rust "${targets[@]}"
    need_or_build "$arm"
    "${check[@]}" "${targets[@]/#/--target=}"
    "${check[@]}" "${std[@]}" --target "$arm"
}

windows() {
    local target=x86_64-pc-windows-gnu
    need_or_build "$target"
    export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all
    wine wineboot >/dev/null 2>&1
    # Rust's standard library gets random bytes from a function that Wine 8 lacks.
    local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -f $dll ]] || x86_64-w64-mingw32-gcc -shared -x c - -o "$dll" <<'END'
#include <windows.h>
#include <ntsecapi.h>
BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine \
        cargo test --locked --no-fail-fast --lib --tests "${std[@]}" --target "$target" -- "$@"
}

arm() {
    local target=aarch64-unknown-linux-gnu
    need_or_build "$target"
    export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_CPU=cortex-a72
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    # These tests set a `ulimit`, which would hit the emulator, or start their own program again.
    local skips=(either_ulimit a_slurm_job running_out_of_memory the_file_size_limit
        no_room_for past_the_limits memory_that_the_system_gives)
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="$PWD/scripts/check-systems.sh emulate" \
        cargo test --locked --no-fail-fast --lib --tests "${std[@]}" --target "$target" -- \
        "${skips[@]/#/--skip=}" "$@"
}

# Runs one test program. That starts the binary as a native one, so a script takes the binary's place.
emulate() {
    local binary=${1%/deps/*}/patdb
    if [[ $(head -c 2 "$binary" | tr -d '\0') != '#!' ]]; then
        mv -f "$binary" "$binary.arm"
        printf '#!/bin/sh\nexec qemu-aarch64 "%s" "$@"\n' "$binary.arm" >"$binary"
        chmod +x "$binary"
    fi
    cd "$CARGO_MANIFEST_DIR"
    exec qemu-aarch64 "$@"
}

case ${1-} in
    "") compile ;;
    windows | arm | emulate) "$@" ;;
    *) sed -n '2,8s/^# \?//p' "$0" >&2 && exit 2 ;;
esac
