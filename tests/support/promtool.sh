#!/usr/bin/env bash
# Runs Prometheus's promtool.
set -euo pipefail

promtool=$(command -v promtool || "$(dirname "${BASH_SOURCE[0]}")/debian_program.sh" prometheus /usr/bin/promtool)
exec "$promtool" "$@"
