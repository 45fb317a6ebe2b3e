#!/usr/bin/env bash
# Runs the tests' schema registry on a free loopback port, which it logs, until its parent ends. With "fetch", only downloads it.
set -euo pipefail

say() { echo "$*" >&2; }
die() {
    say "$*"
    exit 1
}

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=packaging/sandbox/jars.sh
source "$here/../../packaging/sandbox/jars.sh"

resolve_jars "$here/registry.pom.xml" "a schema registry for the tests"
folder=$(jar_folder "$here/registry.pom.xml")
if [[ ! -f $folder/unpacked ]]; then
    tar -xzf "$folder"/*.tar.gz -C "$folder"
    touch "$folder/unpacked"
fi
[[ ${1:-} == fetch ]] ||
    exec setpriv --pdeathsig KILL java -Xmx400m -XX:TieredStopAtLevel=1 -Dquarkus.http.host=127.0.0.1 \
        -Dquarkus.http.port=0 -jar "$folder"/*-runner.jar
