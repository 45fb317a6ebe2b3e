#!/usr/bin/env bash
# Asks the real client libraries again, and rewrites vectors/. Run it as ./dev oracles, which builds the C++ oracle first.
set -euo pipefail

say() { echo "==> $*" >&2; }
die() {
    echo "$*" >&2
    exit 1
}

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
project=$here/../..
work=$project/build/oracles
# shellcheck source=packaging/sandbox/jars.sh
source "$project/packaging/sandbox/jars.sh"

for tool in javac go npm; do
    command -v "$tool" >/dev/null || die "The oracles need a JDK, Node.js with npm, and a current Go; $tool was not found."
done
mkdir -p "$work"
cp -r "$here"/{go,node} "$work/"

# A failed oracle must not leave half a file.
ask() {
    local name=$1
    shift
    say "Asking $name"
    "$@" <"$here/vectors/keys.txt" >"$work/$name.tsv"
    mv "$work/$name.tsv" "$here/vectors/"
}

(cd "$work/go" && go mod tidy && go build -o oracle . && go build -o runs/runs ./runs)
npm install --silent --prefix "$work/node" kafkajs@2.2.4
cp "$here/runs/node_run.js" "$work/node/"
python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet kafka-python==3.0.13 aiokafka==0.15.0 pulsar-client==3.13.0 \
    'confluent-kafka[avro,protobuf,json]==2.16.2' grpcio-tools==1.86.0 aws-msk-iam-sasl-signer-python==1.0.2 freezegun==1.5.5
python=$work/python/bin/python

jars_of() {
    resolve_jars "$1" "the jars of $(basename "$1")"
    jar_folder "$1"
}
clients=$(jars_of "$here/java/oracle.pom.xml")

ask_libraries() {
    python3 "$here/make_keys.py" >"$here/vectors/keys.txt"
    ask librdkafka "$project/build/tests/librdkafka-oracle"
    ask java java -cp "$clients/*" "$here/java/Oracle.java"
    ask go "$work/go/oracle"
    ask node node "$work/node/oracle.js"
    ask python "$python" "$here/python/oracle.py"
    ask msk env AWS_EC2_METADATA_DISABLED=true "$python" "$here/python/msk_oracle.py"
    ask serializers env TZ=UTC "$python" "$here/serializers/oracle.py"
}

sandbox() { "$project/packaging/sandbox/topicscope-sandbox" --dir "$work/sandbox" "$@"; }

ask_kafka() {
    local address
    address=$(sandbox start --brokers 3 --owner $$)
    sandbox tool topics --bootstrap-server "$address" --create --topic three-leaders --partitions 24 --replication-factor 1 >&2
    sandbox tool topics --bootstrap-server "$address" --create --topic one-leader \
        --replica-assignment "$(printf '1,%.0s' {1..23})1" >&2
    ask kafka_runs "$python" "$here/runs/record.py" kafka "$work" "$address" "$clients" \
        "$(jars_of "$project/packaging/sandbox/kafka-2.8.pom.xml")" "$(jars_of "$here/runs/kafka_2_3.pom.xml")"
    sandbox stop
}

ask_flink() {
    ask flink_runs "$python" "$here/runs/record.py" flink "$work" "$(sandbox start --brokers 1 --owner $$)" \
        "$("$project/tests/support/jars_of.sh" flink)"
    sandbox stop
}

# Usage: on_pulsar VECTORS RECORDER SETTING [ARGUMENT...]
on_pulsar() {
    local url port
    url=$(sandbox --pulsar start --owner $$ --set "$3")
    port=$(sed -n 's/^brokerServicePort=//p' "$work"/sandbox/pulsar/*/server.properties)
    ask "$1" "$python" "$here/runs/record.py" "$2" "$work" "$url" "pulsar://127.0.0.1:$port" "$clients" "${@:4}"
    sandbox --pulsar stop
}

ask_pulsar() {
    local ring=subscriptionKeySharedUseConsistentHashing
    on_pulsar pulsar_runs pulsar "$ring=true"
    on_pulsar pulsar_subscriptions subscriptions "$ring=true" \
        Failover pulsar-failover Shared pulsar-shared Key_Shared pulsar-key-shared
    on_pulsar pulsar_split_ranges subscriptions "$ring=false" Key_Shared pulsar-key-shared-split
}

(($#)) || set -- libraries kafka flink pulsar
for part in "$@"; do
    [[ $part =~ ^(libraries|kafka|flink|pulsar)$ ]] || die "The parts are libraries, kafka, flink and pulsar, not $part."
    "ask_$part"
done
