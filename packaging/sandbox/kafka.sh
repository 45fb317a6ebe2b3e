# shellcheck shell=bash
# What is particular to Kafka in a sandbox.
: "${instance:?}"

# More options for every Java process of Kafka's, separated by spaces.
read -ra java_options <<<"${TOPICSCOPE_SANDBOX_JAVA_OPTIONS:-}"

# shellcheck disable=SC2034 # The launcher and nodes.sh read these.
product=Kafka default_brokers=3 default_heap=384m versions=(4.2 3.9 2.8)
# Arguments for formatting the storage, which is where SCRAM users begin.
initial_users=()

uses_zookeeper() { [[ $(version) != "${versions[0]}" ]]; }

launch_broker() {
    launch_node "$1" "${java_options[@]}" -Dorg.slf4j.simpleLogger.log.kafka.server.Kafka{,Raft}Server=info kafka.Kafka
}

await_broker() { await_node "$1" 'Kafka Server started\|\[KafkaServer id=.\] started'; }

# Without ZooKeeper, every node is also a controller, so any one of three can stop.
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
broker.rack=rack-${racks[(id - 1) % 3]}
advertised.listeners=PLAINTEXT://${addresses[id - 1]}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
log.dirs=data
offsets.topic.replication.factor=$replicas
offsets.topic.num.partitions=5
transaction.state.log.replication.factor=$replicas
transaction.state.log.num.partitions=5
transaction.state.log.min.isr=1
share.coordinator.state.topic.replication.factor=$replicas
share.coordinator.state.topic.min.isr=1
share.coordinator.state.topic.num.partitions=5
group.initial.rebalance.delay.ms=0
auto.leader.rebalance.enable=false
num.network.threads=2
num.io.threads=4
background.threads=2
log.cleaner.dedupe.buffer.size=8388608
log.index.size.max.bytes=262144
log.segment.delete.delay.ms=1000
PROPERTIES
        if uses_zookeeper; then
            printf '%s\n' "broker.id=$id" "listeners=PLAINTEXT://${addresses[id - 1]}" \
                "zookeeper.connect=127.0.0.1:${ports[count]}" zookeeper.connection.timeout.ms=60000
        else
            printf '%s\n' "node.id=$id" process.roles=broker,controller controller.listener.names=CONTROLLER \
                "listeners=PLAINTEXT://${addresses[id - 1]},CONTROLLER://${voters[id - 1]#*@}" \
                "controller.quorum.voters=$(IFS=, && echo "${voters[*]}")"
        fi >>"$folder/server.properties"
    done
    if uses_zookeeper; then configure_zookeeper "${ports[count]}"; fi
}

# A folder beside the brokers stands in for the remote store.
add_tiered_storage() {
    local id
    [[ $(version) == 3.9 ]] || usage_error "--tiered needs --version 3.9."
    mkdir "$instance/remote"
    for id in $(node_ids); do
        cat >>"$(node_folder "$id")/server.properties" <<PROPERTIES
remote.log.storage.system.enable=true
remote.log.storage.manager.class.name=org.apache.kafka.server.log.remote.storage.LocalTieredStorage
rsm.config.dir=$instance/remote
remote.log.metadata.manager.listener.name=PLAINTEXT
rlmm.config.remote.log.metadata.topic.replication.factor=1
rlmm.config.remote.log.metadata.topic.num.partitions=1
remote.log.manager.task.interval.ms=1000
log.retention.check.interval.ms=1000
log.initial.task.delay.ms=1000
PROPERTIES
    done
}

prepare_storage() {
    local cluster_id id folder pids=()
    if uses_zookeeper; then
        start_zookeeper
        return
    fi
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
    console-share-consumer) class=org.apache.kafka.tools.consumer.ConsoleShareConsumer ;;
    share-groups) class=org.apache.kafka.tools.consumer.group.ShareGroupCommand ;;
    streams-groups) class=org.apache.kafka.tools.streams.StreamsGroupCommand ;;
    features) class=org.apache.kafka.tools.FeatureCommand ;;
    metadata-quorum) class=org.apache.kafka.tools.MetadataQuorumCommand ;;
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
