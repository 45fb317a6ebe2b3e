#!/usr/bin/env bash
# debian_program.sh PACKAGE PATH prints where that program of the package is. Installing these packages would start a
# server, so unless the machine has the program, it is unpacked into the cache.
set -euo pipefail

package=$1 path=$2
program=${XDG_CACHE_HOME:-$HOME/.cache}/topicscope/$(basename "$path")
if [[ -x $path ]]; then
    program=$path
elif [[ ! -x $program ]]; then
    work=$(mktemp -d)
    mkdir -p "$work/lists/partial" "$(dirname "$program")"
    # With lists of its own, apt needs no root, and does not depend on when the system's were last updated.
    apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update >&2 </dev/null || true
    if ! (cd "$work" && "${apt[@]}" download "$package" >&2 </dev/null); then
        echo "$package could not be fetched. Install it, and run the tests again." >&2
        exit 1
    fi
    dpkg-deb --extract "$work/$package"_*.deb "$work/files"
    mv "$work/files$path" "$program"
    rm -rf "$work"
fi
echo "$program"
