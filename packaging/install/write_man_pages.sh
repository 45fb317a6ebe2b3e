#!/usr/bin/env bash
# Usage: write_man_pages.sh BIN FOLDER VERSION
# The pages are made from the programs' --help, so they cannot fall behind.
set -euo pipefail
bin=$1 folder=$2 version=$3
here=$(dirname "${BASH_SOURCE[0]}")
export QT_QPA_PLATFORM=offscreen LC_ALL=C.UTF-8

write_page() {
    local program=$1 summary=$2 command=${3:-}
    local page=$program${command:+-$command}
    help2man --no-info --locale=C.UTF-8 --version-string="$version" --source="Topicscope $version" \
        --help-option="$command --help" --include="$here/common.h2m" \
        --include=<(printf '[NAME]\n%s \\- %s\n' "$page" "$summary") "$bin/$program" |
        gzip -9n >"$folder/$page.1.gz"
}

rm -rf "$folder"
mkdir -p "$folder"
write_page topicscope-sandbox "run a local Kafka or Pulsar cluster"
write_page topicscope-cli "explore Kafka and Pulsar clusters from a terminal"
# A long command has its summary on the next line.
"$bin/topicscope-cli" --help | sed -z 's/\n   \+/ /g' | grep '^  [a-z]' | while read -r command summary; do
    write_page topicscope-cli "${summary,}" "$command"
done
write_page topicscope "desktop explorer for Kafka and Pulsar"
