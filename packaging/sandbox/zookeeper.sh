# shellcheck shell=bash
# The ZooKeeper of an older Kafka, or of a Pulsar with several brokers.
: "${instance:?}"

configure_zookeeper() {
    mkdir -p "$(node_folder zookeeper)"
    cat >"$(node_folder zookeeper)/server.properties" <<PROPERTIES
dataDir=$(node_folder zookeeper)/data
clientPortAddress=127.0.0.1
clientPort=$1
admin.enableServer=false
forceSync=no
PROPERTIES
}

start_zookeeper() {
    launch_node zookeeper -Dorg.slf4j.simpleLogger.log.org.apache.zookeeper.server.NIOServerCnxnFactory=info \
        org.apache.zookeeper.server.ZooKeeperServerMain
    await_node zookeeper "binding to port"
}
