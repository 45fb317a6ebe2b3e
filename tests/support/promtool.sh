#!/usr/bin/env bash
# Runs Prometheus's promtool. Installing Debian's package would start a server, so the one program is unpacked from it.
set -euo pipefail

promtool=${XDG_CACHE_HOME:-$HOME/.cache}/topicscope/promtool
if command -v promtool >/dev/null; then
    promtool=promtool
elif [[ ! -x $promtool ]]; then
    work=$(mktemp -d)
    mkdir -p "$work/lists/partial" "$(dirname "$promtool")"
    # With lists of its own, apt needs no root, and does not depend on when the system's were last updated.
    apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update >&2 </dev/null || true
    if ! (cd "$work" && "${apt[@]}" download prometheus >&2 </dev/null); then
        echo "promtool could not be fetched. Install it, and run the tests again." >&2
        exit 1
    fi
    dpkg-deb --extract "$work"/prometheus_*.deb "$work/files"
    mv "$work/files/usr/bin/promtool" "$promtool"
    rm -rf "$work"
fi
exec "$promtool" "$@"
