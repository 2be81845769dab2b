# shellcheck shell=bash
# For scripts that build for other systems. Source it from the root of the checkout.

# Makes `cargo` one that has the standard libraries of these targets, or with `rust-src` their source.
need_rust() {
    local part packages=() has_all=true
    for part; do
        if [[ $part == rust-src ]]; then
            packages+=(rust-src)
            rustup component add rust-src 2>/dev/null || has_all=false
        else
            packages+=("rust-std-$part")
            rustup target add "$part" 2>/dev/null || has_all=false
        fi
    done
    if $has_all; then
        return
    elif ! command -v micromamba >/dev/null; then
        echo "rustup cannot add $*: see what \`rustup target add\` says" >&2
        return 1
    fi
    # Where rustup can download nothing, conda-forge's Rust stands in.
    local prefix=$PWD/target/conda-rust version=1.96.0 action=create missing=()
    [[ -d $prefix/conda-meta ]] && action=install
    for part in rust "${packages[@]}"; do
        compgen -G "$prefix/conda-meta/$part-$version-*" >/dev/null || missing+=("$part=$version")
    done
    if ((${#missing[@]})); then
        micromamba "$action" --yes --quiet --prefix "$prefix" --channel conda-forge "${missing[@]}" >/dev/null
    fi
    export PATH=$prefix/bin:$PATH
}
