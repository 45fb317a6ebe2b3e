#!/usr/bin/env bash
# Usage: use_bundle.sh basics|trusted
# Runs in a minimal root, with what check_bundle.sh has put in /shared.
set -euo pipefail
# shellcheck source=tests/installed/expect.sh
source /shared/expect.sh
mkdir "$HOME/any folder"
cd "$HOME/any folder"
tar --extract --strip-components=1 --file=/shared/bundle.tar.gz
PATH=$PWD/bin:$PATH
topic=trial-$RANDOM$RANDOM
secured=(--command-config /shared/client.properties)

basics() {
    local plain=(--bootstrap-server "$(cat /shared/plaintext)" --topic "$topic") platform
    expect "the root has no Qt" "$(find /usr/lib -name 'libQt*')" ""
    topicscope-cli topics "${plain[@]}" --create --partitions 2
    seq 100 | topicscope-cli produce "${plain[@]}"
    expect "records come back" "$(topicscope-cli consume "${plain[@]}" --exit-at-end | sort -n | xargs)" "$(seq 100 | xargs)"
    echo 'const partition = key => key.length;' >length.js
    expect "a script runs" "$(echo abc | topicscope-cli route --partitions 5 --partitioner custom --script length.js)" 3
    export LD_DEBUG=files LD_DEBUG_OUTPUT=$HOME/loaded
    expect "an unknown CA is refused" "$(topicscope-cli topics "${secured[@]}" --list 2>&1 | grep -c 'unknown CA')" 1
    for platform in xcb wayland; do
        DISPLAY=:$(cat /shared/display) XDG_RUNTIME_DIR=/shared WAYLAND_DISPLAY=wayland QT_QPA_PLATFORM=$platform \
            topicscope "${plain[@]}" --screenshot "/shared/$platform.png"
        expect "the window draws on $platform" "$(head -c 4 "/shared/$platform.png" | tail -c 3)" PNG
    done
    unset LD_DEBUG
    grep -qF libqwayland-generic.so "$HOME"/loaded.*
    expect "only the C library is loaded from the root" \
        "$(grep -lF 'libQt6Core' "$HOME"/loaded.* | xargs grep -h 'calling init' | grep -vF "$PWD/" |
            grep -vE '/(ld-linux.*|lib(c|m|dl|pthread|rt|resolv|nss_.*))\.so' | sort -u)" ""
}

# Each of the three has a TLS set-up of its own.
trusted() {
    topicscope-cli topics "${secured[@]}" --topic "$topic" --create --partitions 1
    echo hello | topicscope-cli produce "${secured[@]}" --topic "$topic"
    expect "librdkafka and the wire client trust the host's CAs" \
        "$(topicscope-cli consume "${secured[@]}" --topic "$topic" --exit-at-end)" hello
    expect "HTTPS trusts them" "$(topicscope-cli connect "${secured[@]}" --list --json && echo listed)" listed
}

"$1"
