# shellcheck shell=bash
# Installs what a dev command needs and the machine lacks.
: "${project:?}" "${cache:?}"

readonly LIBRDKAFKA_VERSION=2.14.1

is_provided() {
    case $1 in
    default-jre-headless) command -v java >/dev/null ;;
    maven) command -v mvn >/dev/null ;;
    *) dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
    esac
}

# Takes purposes from the first column of packages.txt.
install_packages() {
    local purpose package why missing=() reasons=() as_root=()
    [[ -z ${TOPICSCOPE_SKIP_PACKAGES:-} ]] || return 0
    command -v apt-get >/dev/null || die "Packages are installed automatically only on Debian and its relatives." \
        "Install the equivalents of packaging/dev/packages.txt, then set TOPICSCOPE_SKIP_PACKAGES=1."
    while read -r purpose package why; do
        if [[ " $* " == *" $purpose "* ]] && ! is_provided "$package"; then
            missing+=("$package")
            reasons+=("$(printf '      %-29s%s' "$package" "$why")")
        fi
    done <"$project/packaging/dev/packages.txt"
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null ||
            die "Packages are missing, and sudo is not available. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "Installing these packages${as_root:+ through sudo}:"
    printf '%s\n' "${reasons[@]}" >&2
    # One unreachable extra source fails the update, though the install may well succeed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        "${missing[@]}" >/dev/null ||
        die "The packages could not be installed. As root, run: apt-get install ${missing[*]}"
}

fetch_conda_package() {
    local spec=$1 prefix=$2
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --no-deps --override-channels --channel conda-forge --prefix "$prefix" "$spec"
    else
        # Debian packages no conda client; py-rattler is the conda project's own, on PyPI.
        /usr/bin/python3 -m venv "$prefix.venv" &&
            "$prefix.venv/bin/pip" install --quiet py-rattler==0.30.0 &&
            "$prefix.venv/bin/python" "$project/packaging/dev/fetch_conda_package.py" "$spec" "$prefix"
    fi
}

# Only the static archive, its headers and its licences are kept, so no conda library is loaded at run time.
provide_librdkafka() {
    local target=$cache/librdkafka work
    if pkg-config --atleast-version=2.8 rdkafka || [[ -f $target/version-$LIBRDKAFKA_VERSION && -f $target/LICENSES.txt ]]; then
        return
    fi
    command -v micromamba >/dev/null || install_packages conda
    say "Fetching librdkafka $LIBRDKAFKA_VERSION from conda-forge, as this system lacks version 2.8 or later"
    work=$(mktemp -d)
    if ! fetch_conda_package "librdkafka==$LIBRDKAFKA_VERSION" "$work/prefix" >"$work/log" 2>&1; then
        die "librdkafka could not be fetched (see $work/log). Check the network, or install librdkafka 2.8 or later" \
            "where pkg-config finds it."
    fi
    rm -rf "$target"
    mkdir -p "$target/lib"
    cp -rL "$work/prefix/include" "$target/"
    cp -L "$work/prefix/lib/librdkafka.a" "$target/lib/"
    cp -L "$work/prefix/share/doc/librdkafka/LICENSES.txt" "$target/"
    touch "$target/version-$LIBRDKAFKA_VERSION"
    rm -rf "$work"
}
