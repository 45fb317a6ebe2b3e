# shellcheck shell=bash

# expect WHAT ACTUAL EXPECTED
expect() {
    [[ $2 == "$3" ]] || {
        echo "FAILED: $1: expected '$3', but got '$2'" >&2
        exit 1
    }
    echo "ok: $1"
}
