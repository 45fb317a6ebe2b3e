#!/usr/bin/env bash
# Usage: class_archive.sh FILE
# Writes Java's archive of the classes that a Kafka broker and its tools load, unless FILE is newer than the jars. The
# tests start hundreds of them, and each then starts in half the time.
set -euo pipefail
archive=$(realpath -m "$1")
launcher=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../packaging/sandbox/topicscope-sandbox
jars=$("$launcher" jars)
[[ ! $archive -nt $jars ]] || exit 0

work=$(mktemp -d)
trap '"$launcher" --dir "$work" stop; rm -rf "$work"' EXIT
export TOPICSCOPE_SANDBOX_JAVA_OPTIONS=-XX:DumpLoadedClassList=$work/%p.classes
address=$("$launcher" --dir "$work" start --owner $$ --brokers 1 2>"$work/log") || { cat "$work/log" >&2 && exit 1; }
tool() { "$launcher" tool "$1" --bootstrap-server "$address" "${@:2}" >/dev/null; }
tool topics --create --topic sample
echo record | tool console-producer --topic sample
tool console-consumer --topic sample --group readers --from-beginning --max-messages 1 2>/dev/null
tool consumer-groups --describe --group readers 2>/dev/null
tool configs --describe --topic sample
"$launcher" --dir "$work" stop-broker 1

awk '!seen[$0]++' "$work"/*.classes >"$work/list"
mkdir -p "$(dirname "$archive")"
java -Xshare:dump -XX:SharedClassListFile="$work/list" -XX:SharedArchiveFile="$archive.partial" -cp "$jars/*" >"$work/log" ||
    { cat "$work/log" >&2 && exit 1; }
mv -f "$archive.partial" "$archive"
