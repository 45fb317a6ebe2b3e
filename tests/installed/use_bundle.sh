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
    expect "only the C library comes from the root" \
        "$(find bin/topicscope{,-cli} libexec lib -type f -exec ldd {} + 2>/dev/null | grep ' => ' | grep -vF "$PWD/" |
            cut -d' ' -f1 | grep -vE 'lib(c|m|dl|pthread|rt|resolv)\.so' | sort -u)" ""
    topicscope-cli topics "${plain[@]}" --create --partitions 2
    seq 100 | topicscope-cli produce "${plain[@]}"
    expect "records come back" "$(topicscope-cli consume "${plain[@]}" --exit-at-end | sort -n | xargs)" "$(seq 100 | xargs)"
    echo 'const partition = key => key.length;' >length.js
    expect "a script runs" "$(echo abc | topicscope-cli route --partitions 5 --partitioner custom --script length.js)" 3
    expect "an unknown CA is refused" "$(topicscope-cli topics "${secured[@]}" --list 2>&1 | grep -c 'unknown CA')" 1
    for platform in xcb wayland; do
        DISPLAY=:$(cat /shared/display) XDG_RUNTIME_DIR=/shared WAYLAND_DISPLAY=wayland QT_QPA_PLATFORM=$platform \
            topicscope "${plain[@]}" --screenshot "/shared/$platform.png"
        expect "the window draws on $platform" "$(head -c 4 "/shared/$platform.png" | tail -c 3)" PNG
    done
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
