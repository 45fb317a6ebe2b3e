# shellcheck shell=bash
# The Java processes of one sandbox instance. The launcher sets $instance and $pom, and kafka.sh or pulsar.sh the rest.
: "${instance:?}" "${pom:?}" "${default_heap:?}"

readonly START_TIMEOUT_SECONDS=180
# Short-lived JVMs on a shared machine start fastest with the simple collector and the first compiler only.
readonly JVM_FLAGS=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.net.preferIPv4Stack=true)

# Nodes that are no brokers go by name.
# shellcheck disable=SC2034 # The launcher reads it.
readonly SERVICES=(connect bookie zookeeper)

# The tools are always the newest, which also work with older brokers.
class_path() { echo "$(jar_folder "$pom")/*"; }
node_class_path() { echo "$(jar_folder "$(pom_of "$(version)")")/*"; }
node_folder() { if [[ $1 == [0-9] ]]; then echo "$instance/broker-$1"; else echo "$instance/$1"; fi; }
node_name() { if [[ $1 == [0-9] ]]; then echo "Broker $1"; else echo "The ${1/connect/Connect worker}"; fi; }

node_ids() {
    local folder
    for folder in "$instance"/broker-*; do
        [[ ! -d $folder ]] || echo "${folder##*-}"
    done
}

# Prints the node's process id while it runs. The command line is checked because ids are reused.
node_pid() {
    local folder pid
    folder=$(node_folder "$1")
    pid=$(cat "$folder/pid" 2>/dev/null) || return 1
    grep -qzFx -- "$folder/server.properties" "/proc/$pid/cmdline" 2>/dev/null && echo "$pid"
}

# Ports below the kernel's range for outgoing connections, so that none is taken while a broker is stopped.
free_ports() {
    local count=$1 used port claims=${XDG_CACHE_HOME:-$HOME/.cache}/topicscope/ports
    # A sandbox that starts at the same time has not bound its ports yet, so each port is claimed for half an hour.
    { mkdir -p "$claims" && find "$claims" -mindepth 1 -mmin +30 -delete; } 2>/dev/null || true
    used=$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk '{ sub(/.*:/, "", $2); print $2 }' || true)
    for port in $(shuf -i 20000-32000 -n 500); do
        [[ $used != *"$(printf %04X "$port")"* ]] || continue
        [[ ! -w $claims ]] || mkdir "$claims/$port" 2>/dev/null || continue
        echo "$port"
        ((--count > 0)) || return 0
    done
}

# launch_node NODE JAVA_ARGUMENT...
# The node gets its own session and none of our descriptors, so it holds neither the lock nor the caller's pipe.
launch_node() {
    local folder
    folder=$(node_folder "$1")
    : >"$folder/log"
    (cd "$folder" && exec setsid java "${JVM_FLAGS[@]}" -Xms64m -Xmx"${TOPICSCOPE_SANDBOX_HEAP:-$default_heap}" \
        -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dorg.slf4j.simpleLogger.showDateTime=true \
        -cp "$(node_class_path)" "${@:2}" "$folder/server.properties") </dev/null >>"$folder/log" 2>&1 9>&- &
    echo $! >"$folder/pid"
    while kill -0 $! 2>/dev/null && ! node_pid "$1" >/dev/null; do sleep 0.05; done
}

failure_in_log() {
    local log
    log="$(node_folder "$1")/log"
    grep -m1 -E '(Exception|Error): ' "$log" || tail -n 1 "$log"
}

# await_node NODE LINE waits until the node has logged that line.
await_node() {
    local id=$1 started_line=$2 deadline=$((SECONDS + START_TIMEOUT_SECONDS))
    until grep -q "$started_line" "$(node_folder "$id")/log"; do
        node_pid "$id" >/dev/null || die "$(node_name "$id") exited while starting: $(failure_in_log "$id")"
        ((SECONDS < deadline)) ||
            die "$(node_name "$id") did not start in $START_TIMEOUT_SECONDS s: $(failure_in_log "$id")"
        sleep 0.2
    done
    say "$(node_name "$id") is up"
}

end_node() {
    local id=$1 signal=$2 pid deadline=$((SECONDS + 40))
    pid=$(node_pid "$id") || return 0
    kill "-$signal" "$pid" 2>/dev/null || true
    while node_pid "$id" >/dev/null; do
        # An orderly shutdown never ends once the controller quorum is gone.
        ((SECONDS < deadline)) || kill -KILL "$pid" 2>/dev/null || true
        sleep 0.1
    done
}
