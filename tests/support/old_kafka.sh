#!/usr/bin/env bash
# old_kafka.sh FOLDER PORT ZOOKEEPER_PORT runs one broker of Kafka 2.8 on loopback, until its parent ends.
# With "fetch", only downloads it.
set -euo pipefail

say() { echo "$*" >&2; }
die() {
    say "$*"
    exit 1
}

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/sandbox/jars.sh
source "$here/../../packaging/sandbox/jars.sh"

resolve_jars "$here/old_kafka.pom.xml" "Kafka 2.8 for the tests"
[[ $1 != fetch ]] || exit 0
folder=$1 port=$2 zookeeper_port=$3
mkdir -p "$folder"
cat >"$folder/zookeeper.properties" <<PROPERTIES
dataDir=$folder/zookeeper
clientPortAddress=127.0.0.1
clientPort=$zookeeper_port
admin.enableServer=false
forceSync=no
PROPERTIES
cat >"$folder/server.properties" <<PROPERTIES
broker.id=1
listeners=PLAINTEXT://127.0.0.1:$port
zookeeper.connect=127.0.0.1:$zookeeper_port
zookeeper.connection.timeout.ms=60000
log.dirs=$folder/data
offsets.topic.replication.factor=1
offsets.topic.num.partitions=3
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
transaction.state.log.num.partitions=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=8388608
PROPERTIES
java=(setpriv --pdeathsig KILL java -Xmx300m -XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=error
    -cp "$(jar_folder "$here/old_kafka.pom.xml")/*")
"${java[@]}" org.apache.zookeeper.server.ZooKeeperServerMain "$folder/zookeeper.properties" &
exec "${java[@]}" kafka.Kafka "$folder/server.properties"
