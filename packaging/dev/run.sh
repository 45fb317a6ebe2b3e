# shellcheck shell=bash
# ./dev run: the window on the sandbox or, with no display, the same in text and a picture.
: "${project:?}" "${sandbox:?}"

names_a_cluster() {
    local argument
    for argument in "$@"; do
        [[ ! $argument =~ ^--(bootstrap-server|pulsar-url|command-config|profile|zookeeper|help|version)(=|$) ]] || return 0
    done
    return 1
}

run_window() {
    local window=$project/build/bin/topicscope picture=$project/build/topicscope.png
    if ! names_a_cluster "$@"; then
        set -- --sandbox "$@"
    fi
    if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} || " $* " =~ \ --(screenshot|help|version) ]]; then
        exec "$window" "$@"
    fi
    if [[ $1 == --sandbox ]]; then
        show_sandbox_as_text "$window" "$@" --screenshot "$picture"
    else
        "$window" "$@" --screenshot "$picture"
    fi
    echo
    echo "There is no display, so a picture of the window was saved as $picture"
}

# The arguments are the window's command line. It runs meanwhile, because it also sends the demo traffic.
show_sandbox_as_text() {
    local cli=$project/build/bin/topicscope-cli address window_pid
    trap '"$sandbox" release $$' EXIT
    say "Starting the sandbox"
    address=$("$sandbox" start --owner $$)
    "$@" &
    window_pid=$!
    until "$cli" topics --bootstrap-server "$address" --describe --topic payments >/dev/null 2>&1; do
        kill -0 "$window_pid" 2>/dev/null || break
        sleep 0.3
    done
    sleep 1
    say "Topics"
    "$cli" topics --bootstrap-server "$address" --describe --exclude-internal
    say "Live rates"
    "$cli" rates --bootstrap-server "$address" --samples 3
    wait "$window_pid"
}
