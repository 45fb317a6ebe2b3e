#!/usr/bin/env bash
# run.sh BUILD_FOLDER [SECONDS [NAME...]]: fuzzes the targets of targets.cpp, starting from the tests' own samples.
# Each one's corpus, log and findings stay in the build folder.
set -euo pipefail
tests=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$1 seconds=${2:-300} names=("${@:3}")
((${#names[@]})) || names=(connections search queries files values schemas pulsar replies batches settings)

seed() {
    local file key hex schema count=0
    case $1 in
    connections) cp "$tests"/samples/{*.properties,profiles-*} "$2" ;;
    files) cp "$tests"/samples/{records-*,scenario-*,snapshot-*,plan-*} "$2" ;;
    search)
        printf '%s\n%s' '$.a[*].b >= 1.5e3 && $["c"] == "x"' '{"a":[{"b":1500}],"c":"x\u00e9"}' >"$2/filter"
        printf '%s\n%s' '2026-01-02 03:04:05.6+01:00' '[null,true,-0.1]' >"$2/time"
        ;;
    settings)
        cp "$tests"/samples/{copy-*,workbench-*} "$2"
        printf 'retention.ms\n1.5 d' >"$2/config"
        printf 'name=sink\ntasks.max=2' >"$2/connector"
        printf 'orders,0,12\r\norders,1,7' >"$2/offsets"
        printf 'me@bastion:22\nbroker-1:9092=127.0.0.1:19092' >"$2/route"
        ;;
    queries) split --lines 1 "$tests/fuzz/queries.txt" "$2/seed-" ;;
    pulsar)
        printf '\0\0\0\5\22\1k\30\1v\0\0\0\2\30\0' >"$2/batch"
        printf '%s' '{"messageId":"CAoQAyAAMAI=","payload":"dg==","key":"k","properties":{"a":"b"},"result":"ok"}' >"$2/frame"
        ;;
    replies)
        for key in {1..92}; do
            { printf '%02X0C' "$key" | basenc --base16 -d && head -c 64 /dev/zero | tr '\0' '\2'; } >"$2/$key"
        done
        ;;
    batches)
        while read -r file hex; do basenc --base16 -d <<<"$hex" >"$2/$file"; done <"$tests/fuzz/batches.txt"
        ;;
    values | schemas)
        for file in "$tests"/oracles/serializers/*.{avsc,json,proto}; do tr -d '\n' <"$file" >"$2/${file##*/}"; done
        grep -ohE '\b([0-9a-f]{2}){8,}\b' "$tests"/oracles/vectors/serializ* | while read -r hex; do
            tr a-f A-F <<<"$hex" | basenc --base16 -d >"$2/${hex:0:40}"
        done
        while read -r hex schema; do
            { [[ -z $schema ]] || printf '%s\n' "$schema"; } >"$2/seed-$((++count))"
            tr a-f A-F <<<"$hex" | basenc --base16 -d >>"$2/seed-$count"
        done <"$tests/fuzz/$1.txt"
        ;;
    *) echo "There is no target '$1'." >&2 && return 1 ;;
    esac
}

fuzz() {
    local corpus=$build/corpus/$1 status=0
    mkdir -p "$corpus"
    seed "$1" "$corpus" || return 1
    FUZZ_TARGET=$1 "$build/bin/fuzz" -max_total_time="$seconds" -max_len=8192 -timeout=10 \
        -artifact_prefix="$build/$1-" "$corpus" >"$build/$1.log" 2>&1 || status=1
    echo "$1: $(tail -n 1 "$build/$1.log")"
    return "$status"
}

export -f seed fuzz
export tests build seconds
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "${names[@]}" | xargs -P "$(nproc)" -I{} bash -c 'fuzz "$1"' _ {}
