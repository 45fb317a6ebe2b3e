#!/usr/bin/env bash
# jars_of.sh NAME prints the folder of the jars of NAME.pom.xml, after downloading them if they are not cached yet.
set -euo pipefail

say() { echo "$*" >&2; }
die() {
    say "$*"
    exit 1
}

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/sandbox/jars.sh
source "$here/../../packaging/sandbox/jars.sh"

resolve_jars "$here/$1.pom.xml" "${1^} for the tests"
jar_folder "$here/$1.pom.xml"
