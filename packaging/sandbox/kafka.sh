# shellcheck shell=bash
# The Kafka nodes of one sandbox instance. The launcher sets $instance and $kafka_pom.
: "${instance:?}" "${kafka_pom:?}"

readonly START_TIMEOUT_SECONDS=180
# Short-lived JVMs on a shared machine start fastest with the simple collector and the first compiler only.
readonly JVM_FLAGS=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.net.preferIPv4Stack=true)

class_path() { echo "$(jar_folder "$kafka_pom")/*"; }
node_folder() { echo "$instance/broker-$1"; }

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
    local count=$1 used port
    used=$(cat /proc/net/tcp /proc/net/tcp6 2>/dev/null | awk '{ sub(/.*:/, "", $2); print $2 }' || true)
    for port in $(shuf -i 20000-32000 -n 500); do
        [[ $used != *"$(printf %04X "$port")"* ]] || continue
        echo "$port"
        ((--count > 0)) || return 0
    done
}

# Every node is also a controller, so any one of three can stop.
configure_nodes() {
    local count=$1 id ports voters=() addresses=() racks=(a b c) folder
    mapfile -t ports < <(free_ports $((count * 2)))
    for ((id = 1; id <= count; id++)); do
        addresses+=("127.0.0.1:${ports[id - 1]}")
        voters+=("$id@127.0.0.1:${ports[count + id - 1]}")
    done
    (IFS=, && echo "${addresses[*]}") >"$instance/address"
    for ((id = 1; id <= count; id++)); do
        folder=$(node_folder "$id")
        mkdir -p "$folder"
        cat >"$folder/server.properties" <<PROPERTIES
process.roles=broker,controller
node.id=$id
broker.rack=rack-${racks[(id - 1) % 3]}
controller.quorum.voters=$(IFS=, && echo "${voters[*]}")
listeners=PLAINTEXT://${addresses[id - 1]},CONTROLLER://${voters[id - 1]#*@}
advertised.listeners=PLAINTEXT://${addresses[id - 1]}
controller.listener.names=CONTROLLER
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
log.dirs=data
offsets.topic.replication.factor=$count
offsets.topic.num.partitions=5
transaction.state.log.replication.factor=$count
transaction.state.log.num.partitions=5
transaction.state.log.min.isr=1
share.coordinator.state.topic.replication.factor=$count
share.coordinator.state.topic.min.isr=1
group.initial.rebalance.delay.ms=0
auto.leader.rebalance.enable=false
num.network.threads=2
num.io.threads=4
background.threads=2
log.cleaner.dedupe.buffer.size=8388608
log.index.size.max.bytes=262144
log.segment.delete.delay.ms=1000
PROPERTIES
    done
}

format_nodes() {
    local cluster_id id folder pids=()
    cluster_id=$(head -c 16 /dev/urandom | base64 | tr '+/' 'Ts' | tr -d =)
    for id in $(node_ids); do
        folder=$(node_folder "$id")
        (cd "$folder" && exec java "${JVM_FLAGS[@]}" -cp "$(class_path)" kafka.tools.StorageTool format \
            --cluster-id "$cluster_id" --config server.properties "$@" >log 2>&1) &
        pids[id]=$!
    done
    for id in "${!pids[@]}"; do
        wait "${pids[id]}" || die "Broker $id could not be prepared: $(failure_in_log "$id")"
    done
}

# The node gets its own session and none of our descriptors, so it holds neither the lock nor the caller's pipe.
launch_node() {
    local folder
    folder=$(node_folder "$1")
    : >"$folder/log"
    (cd "$folder" && exec setsid java "${JVM_FLAGS[@]}" -Xms64m -Xmx"${TOPICSCOPE_SANDBOX_HEAP:-384m}" \
        -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dorg.slf4j.simpleLogger.showDateTime=true \
        -Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info \
        -cp "$(class_path)" kafka.Kafka "$folder/server.properties") </dev/null >>"$folder/log" 2>&1 9>&- &
    echo $! >"$folder/pid"
    while kill -0 $! 2>/dev/null && ! node_pid "$1" >/dev/null; do sleep 0.05; done
}

failure_in_log() {
    local log
    log="$(node_folder "$1")/log"
    grep -m1 -E '(Exception|Error): ' "$log" || tail -n 1 "$log"
}

await_node() {
    local id=$1 deadline=$((SECONDS + START_TIMEOUT_SECONDS))
    until grep -q 'Kafka Server started' "$(node_folder "$id")/log"; do
        node_pid "$id" >/dev/null || die "Broker $id exited while starting: $(failure_in_log "$id")"
        ((SECONDS < deadline)) || die "Broker $id did not start in $START_TIMEOUT_SECONDS s: $(failure_in_log "$id")"
        sleep 0.2
    done
    say "Broker $id is up"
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

run_tool() {
    local class
    case $1 in
    topics) class=org.apache.kafka.tools.TopicCommand ;;
    configs) class=kafka.admin.ConfigCommand ;;
    acls) class=org.apache.kafka.tools.AclCommand ;;
    console-producer) class=org.apache.kafka.tools.ConsoleProducer ;;
    console-consumer) class=org.apache.kafka.tools.consumer.ConsoleConsumer ;;
    consumer-groups) class=org.apache.kafka.tools.consumer.group.ConsumerGroupCommand ;;
    get-offsets) class=org.apache.kafka.tools.GetOffsetShell ;;
    delete-records) class=org.apache.kafka.tools.DeleteRecordsCommand ;;
    producer-perf-test) class=org.apache.kafka.tools.ProducerPerformance ;;
    consumer-perf-test) class=org.apache.kafka.tools.ConsumerPerformance ;;
    *) usage_error "There is no tool named '$1'." ;;
    esac
    shift
    # Kafka's own scripts leave both compilers on; a tool used as a benchmark peer must not be slowed down.
    exec java -Xmx512m -Dfile.encoding=UTF-8 -Dorg.slf4j.simpleLogger.defaultLogLevel=error \
        -cp "$(class_path)" "$class" "$@"
}
