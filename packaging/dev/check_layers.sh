#!/usr/bin/env bash
# Usage: check_layers.sh LAYERS PROJECT
# Prints each include that its folder's CMakeLists.txt does not allow, and fails if there is one.
# LAYERS is the file that CMake writes. Each line is a folder, and a folder that it may include from.
set -euo pipefail
layers=$(realpath "$1")
cd "$2"

find . -type f \( -name '*.cpp' -o -name '*.h' \) \( -path './app/*' -o -path './models/*' -o -path './widgets/*' \) -printf '%P\0' |
    sort -z | xargs -0 grep -HnE '^[[:space:]]*#[[:space:]]*include' | awk -F: '
    function layerOf(path, parts) {
        split(path, parts, "/")
        return parts[1] == "models" ? parts[1] "/" parts[2] : parts[1]
    }
    NR == FNR { allowed[$0]; next }
    {
        header = $3
        sub(/^[^<"]*[<"]/, "", header)
        sub(/[>"].*/, "", header)
        user = layerOf($1)
        ours = $3 ~ /"/ || header ~ /^(app|models|widgets|tests)\//
        if (header ~ /\.\./ || (ours && !((user " " layerOf(header)) in allowed)) ||
            (header ~ /^librdkafka\// && user != "models/kafka")) {
            print $1 ":" $2 ": " user " may not include " header
            refused = 1
        }
    }
    END { exit refused }' "$layers" -
