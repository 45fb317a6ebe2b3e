#!/usr/bin/env bash
# Prints the folder of Flink's jars, after downloading them if they are not cached yet.
set -euo pipefail

say() { echo "$*" >&2; }
die() {
    say "$*"
    exit 1
}

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/sandbox/jars.sh
source "$here/../../packaging/sandbox/jars.sh"

resolve_jars "$here/flink.pom.xml" "Flink for the tests"
jar_folder "$here/flink.pom.xml"
