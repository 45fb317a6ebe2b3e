# shellcheck shell=bash
# What is particular to Kafka in a sandbox.
: "${instance:?}"

# More options for every Java process of Kafka's, separated by spaces.
read -ra java_options <<<"${TOPICSCOPE_SANDBOX_JAVA_OPTIONS:-}"

# shellcheck disable=SC2034 # The launcher and nodes.sh read these.
{
    product=Kafka default_brokers=3 default_heap=384m started_line="Kafka Server started"
    node_arguments=("${java_options[@]}" -Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info kafka.Kafka)
}
# Arguments for formatting the storage, which is where SCRAM users begin.
initial_users=()

# Every node is also a controller, so any one of three can stop.
configure_nodes() {
    local count=$1 id ports voters=() addresses=() racks=(a b c) folder
    # With a replica on every broker, no broker could be drained.
    local replicas=$((count < 3 ? count : 3))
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
offsets.topic.replication.factor=$replicas
offsets.topic.num.partitions=5
transaction.state.log.replication.factor=$replicas
transaction.state.log.num.partitions=5
transaction.state.log.min.isr=1
share.coordinator.state.topic.replication.factor=$replicas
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
        (cd "$folder" && exec java "${JVM_FLAGS[@]}" "${java_options[@]}" -cp "$(class_path)" kafka.tools.StorageTool \
            format --cluster-id "$cluster_id" --config server.properties "${initial_users[@]}" >log 2>&1) &
        pids[id]=$!
    done
    for id in "${!pids[@]}"; do
        wait "${pids[id]}" || die "Broker $id could not be prepared: $(failure_in_log "$id")"
    done
}

run_tool() {
    local class options
    # Kafka's own scripts leave both compilers on; a tool used as a benchmark peer must not be slowed down.
    options=(-Xmx512m "${java_options[@]}" -Dfile.encoding=UTF-8 -Dorg.slf4j.simpleLogger.defaultLogLevel=error
        -cp "$(class_path)")
    case $1 in
    topics) class=org.apache.kafka.tools.TopicCommand ;;
    configs) class=kafka.admin.ConfigCommand ;;
    acls) class=org.apache.kafka.tools.AclCommand ;;
    console-producer) class=org.apache.kafka.tools.ConsoleProducer ;;
    console-consumer) class=org.apache.kafka.tools.consumer.ConsoleConsumer ;;
    consumer-groups) class=org.apache.kafka.tools.consumer.group.ConsumerGroupCommand ;;
    transactions) class=org.apache.kafka.tools.TransactionsCommand ;;
    get-offsets) class=org.apache.kafka.tools.GetOffsetShell ;;
    delete-records) class=org.apache.kafka.tools.DeleteRecordsCommand ;;
    log-dirs) class=org.apache.kafka.tools.LogDirsCommand ;;
    reassign-partitions) class=org.apache.kafka.tools.reassign.ReassignPartitionsCommand ;;
    producer-perf-test) class=org.apache.kafka.tools.ProducerPerformance ;;
    consumer-perf-test) class=org.apache.kafka.tools.ConsumerPerformance ;;
    java)
        shift
        exec java "${options[@]}" "$@"
        ;;
    *) usage_error "There is no tool named '$1'." ;;
    esac
    shift
    exec java "${options[@]}" "$class" "$@"
}
