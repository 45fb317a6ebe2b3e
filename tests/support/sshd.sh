#!/usr/bin/env bash
# sshd.sh FOLDER PORT runs OpenSSH's server on loopback until its parent ends. With "fetch", only downloads it.
# FOLDER/bin/ssh is the real client with a config of its own, which has these hosts:
#   bastion   is known, and has a key without a passphrase
#   jumped    is reached through bastion
#   stranger  is not known yet, and its key's passphrase is "open sesame"
#   keyless   has a key that the server refuses
set -euo pipefail

sshd=$("$(dirname "${BASH_SOURCE[0]}")/debian_program.sh" openssh-server /usr/sbin/sshd)
[[ $1 != fetch ]] || exit 0
folder=$1 port=$2
if [[ ! -d $folder/bin ]]; then
    mkdir -p "$folder/bin"
    for key in host open refused; do ssh-keygen -q -t ed25519 -N "" -f "$folder/$key"; done
    ssh-keygen -q -t ed25519 -N "open sesame" -a 1 -f "$folder/locked"
    cat "$folder"/{open,locked}.pub >"$folder/authorized_keys"
    echo "known $(cat "$folder/host.pub")" >"$folder/known_hosts"
    cat >"$folder/config" <<CONFIG
Host stranger
    HostKeyAlias stranger
    IdentityFile $folder/locked
Host keyless
    IdentityFile $folder/refused
Host jumped
    ProxyJump bastion
Host bastion jumped
    IdentityFile $folder/open
Host *
    HostName 127.0.0.1
    Port $port
    HostKeyAlias known
    IdentityAgent none
    UserKnownHostsFile $folder/known_hosts
    GlobalKnownHostsFile /dev/null
CONFIG
    printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(PATH=$(getconf PATH) command -v ssh)" "$folder/config" >"$folder/bin/ssh"
    chmod +x "$folder/bin/ssh"
fi
# As root, the server insists on a folder, and on an account that only its package would make. nss_wrapper lends it one.
if ((EUID == 0)); then
    mkdir -p /run/sshd
    printf '%s\n' "root:*:0:0::$folder:/bin/sh" "sshd:*:65534:65534::/run/sshd:/bin/false" >"$folder/passwd"
    export LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD=$folder/passwd NSS_WRAPPER_GROUP=/etc/group
fi
exec setpriv --pdeathsig KILL "$sshd" -D -E "$folder/log" -f /dev/null -h "$folder/host" -o "ListenAddress=127.0.0.1:$port" \
    -o "AuthorizedKeysFile=$folder/authorized_keys" -o StrictModes=no -o PidFile=none -o PasswordAuthentication=no \
    -o KbdInteractiveAuthentication=no
