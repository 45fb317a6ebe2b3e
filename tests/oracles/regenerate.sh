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

python3 "$here/make_keys.py" >"$here/vectors/keys.txt"
ask librdkafka "$project/build/tests/librdkafka-oracle"

resolve_jars "$here/java/oracle.pom.xml" "the Java clients"
ask java java -cp "$(jar_folder "$here/java/oracle.pom.xml")/*" "$here/java/Oracle.java"

(cd "$work/go" && go mod tidy && go build -o oracle .)
ask go "$work/go/oracle"

npm install --silent --prefix "$work/node" kafkajs@2.2.4
ask node node "$work/node/oracle.js"

python3 -m venv "$work/python"
"$work/python/bin/pip" install --quiet kafka-python==3.0.13 aiokafka==0.15.0 pulsar-client==3.13.0
ask python "$work/python/bin/python" "$here/python/oracle.py"

"$work/python/bin/pip" install --quiet 'confluent-kafka[avro,protobuf,json]==2.16.2' grpcio-tools==1.86.0
ask serializers env TZ=UTC "$work/python/bin/python" "$here/serializers/oracle.py"
