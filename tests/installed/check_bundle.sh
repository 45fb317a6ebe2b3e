#!/usr/bin/env bash
# Usage: check_bundle.sh ARCHIVE SUITE...
# Uses the bundle as an ordinary user in a minimal root of each Debian suite. It needs root, to make the roots, which
# stay beside the archive. The broker, the X server and the Wayland compositor run outside them.
set -euo pipefail
archive=$(realpath "$1")
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
((EUID == 0)) || { echo "Only root can make the minimal roots." >&2 && exit 1; }
work=$(mktemp -d)
servers=()
sandbox=("$here/../../packaging/sandbox/topicscope-sandbox" --dir "$work/sandbox")
trap 'set +e; "${sandbox[@]}" stop; kill "${servers[@]}"; wait; rm -rf "$work"' EXIT

# What the roots see as /shared.
shared=$work/shared
mkdir "$shared"
"${sandbox[@]}" start --owner $$ --brokers 1 --secure >"$shared/plaintext"
"${sandbox[@]}" start-connect >/dev/null
client=$("${sandbox[@]}" client scram-512)
grep -vE 'truststore|ca\.location' "$client" >"$shared/client.properties"
authority=$(dirname "$client")/ca.pem
Xvfb -displayfd 3 -nolisten tcp -screen 0 1280x800x24 3>"$shared/display" 2>"$work/xvfb.log" &
servers+=($!)
XDG_RUNTIME_DIR=$shared weston --backend=headless-backend.so --use-pixman --width=1280 --height=800 --socket=wayland \
    --idle-time=0 >"$work/weston.log" 2>&1 &
servers+=($!)
until [[ -s $shared/display && -S $shared/wayland ]]; do
    for server in "${servers[@]}"; do kill -0 "$server"; done
    sleep 0.1
done
cp "$archive" "$shared/bundle.tar.gz"
cp "$here"/{expect,use_bundle}.sh "$shared/"
chmod -R a+rwX "$shared"

# in_root SETUP PART: runs the commands of SETUP as root, then that part of use_bundle.sh as an ordinary user.
# The mounts, among them the overlay that takes all changes, end with the command.
in_root() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --mount bash -ec '
        layers=$(mktemp -d -p "$1") && mount -t tmpfs none "$layers" && cd "$layers" && mkdir upper work root
        mount -t overlay overlay -o "lowerdir=$0,upperdir=upper,workdir=work" root
        mkdir root/shared && mount --bind "$1/shared" root/shared && mount --rbind /dev root/dev && mount -t proc proc root/proc
        cp "$2" root/sandbox-ca.pem
        env -i PATH=/usr/sbin:/usr/bin chroot root sh -ec "$3"
        env -i PATH=/usr/sbin:/usr/bin HOME=/tmp LANG=C.UTF-8 chroot --userspec=nobody:nogroup root /shared/use_bundle.sh "$4"' \
        "$root" "$work" "$authority" "$1" "$2"
}

for suite in "${@:2}"; do
    root=$(dirname "$archive")/roots/$suite
    if [[ ! -f $root/complete ]]; then
        rm -rf "$root"
        debootstrap --variant=minbase --include=ca-certificates,fontconfig-config,fonts-dejavu-core,xkb-data "$suite" "$root" >/dev/null
        touch "$root/complete"
    fi
    echo "On $suite:"
    in_root : basics
    in_root 'cp /sandbox-ca.pem /usr/local/share/ca-certificates/sandbox.crt; update-ca-certificates >/dev/null' trusted
    echo "With its CAs where Fedora keeps them:"
    in_root 'rm -r /etc/ssl /usr/lib/ssl; install -D -m 644 /sandbox-ca.pem /etc/pki/tls/certs/ca-bundle.crt' trusted
    for picture in "$shared"/*.png; do mv "$picture" "$root-$(basename "$picture")"; done
done
