#!/usr/bin/env bash
# Usage: use_installation.sh PREFIX
# What a new user does first, with nothing but the installed files. Kafka's own tools write and count the records.
set -euo pipefail
# shellcheck source=tests/installed/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/expect.sh"
prefix=$1
PATH=$prefix/bin:$PATH
cd "$HOME"
touch started

trap 'topicscope-sandbox stop' EXIT
servers=$(topicscope-sandbox start --owner $$ --brokers 1)
at=(--bootstrap-server "$servers" --topic trial)

topicscope-cli topics "${at[@]}" --create --partitions 2
topicscope-cli topics "${at[@]}" --alter --partitions 5
expect "the topic has grown" "$(topicscope-sandbox tool get-offsets "${at[@]}" | wc -l)" 5

topicscope-cli rates "${at[@]}" --json >rates.jsonl &
watcher=$!
until [[ -s rates.jsonl ]]; do
    kill -0 "$watcher"
    sleep 0.1
done
for codec in gzip lz4 snappy zstd; do
    seq -f "$codec, record %g" 250 | topicscope-sandbox tool console-producer "${at[@]}" --compression-codec "$codec"
done
counted() { grep -oE '"records":[0-9]+' rates.jsonl | awk -F: '{ sum += $2 } END { print sum }'; }
for _ in {1..100}; do (($(counted) >= 1000)) || sleep 0.1; done
kill "$watcher"
expect "the live rates count every record" "$(counted)" 1000

expect "all four codecs are read" \
    "$(topicscope-cli consume "${at[@]}" --exit-at-end | sort -u | cut -d, -f1 | uniq -c | xargs)" \
    "250 gzip 250 lz4 250 snappy 250 zstd"

echo 'const partition = key => key.length;' >length.js
expect "a script runs" "$(echo abc | topicscope-cli route --partitions 5 --partitioner custom --script length.js)" 3
rm length.js
expect "Kafka's Java producer runs" \
    "$(topicscope-cli lab hot-key "${at[@]}" --run --java-producer --summary --json | grep -c '"client":"kafka-clients.*"matches":true')" 1

topicscope --sandbox --topic orders --screenshot window.png
expect "the window draws the demo" "$(head -c 4 window.png | tail -c 3)" PNG

# shellcheck source=packaging/install/completion.bash
source "$prefix/share/bash-completion/completions/topicscope-cli"
COMP_WORDS=(topicscope-cli route --partitioner sarama-ref) COMP_CWORD=3
_topicscope
expect "a partitioner is completed" "${COMPREPLY[*]}" sarama-reference
COMP_WORDS=(topicscope-cli "") COMP_CWORD=1
_topicscope
expect "every command is completed" "$(printf '%s\n' "${COMPREPLY[@]}" | sort | xargs)" \
    "acls balance brokers configs connect consume copy diagnose groups lab produce producers query rates report route schemas topics transactions watch"
for command in "${COMPREPLY[@]}"; do
    COMP_WORDS=(topicscope-cli "$command" --) COMP_CWORD=2
    _topicscope
    page=$(zcat "$prefix/share/man/man1/topicscope-cli-$command.1.gz" | sed 's/\\//g')
    expect "the man page of $command has each flag that is completed" \
        "$(for flag in "${COMPREPLY[@]}"; do [[ $page == *"$flag"* ]] || echo "$flag"; done)" ""
done
expect "a man page describes a flag once" "$(zcat "$prefix/share/man/man1/topicscope-cli-groups.1.gz" | grep -c '^\\fB.*shift')" 1

expect "files go where XDG puts them" \
    "$(find . -type f -newer started -not -path './.m2/*' -not -path './.cache/*' -not -path './.config/topicscope/*' -not -path './.local/state/topicscope/*' \
        -not -name rates.jsonl -not -name window.png)" ""
