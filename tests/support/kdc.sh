#!/usr/bin/env bash
# Runs a Kerberos KDC on loopback until it is ended: kdc.sh FOLDER PORT.
# Leaves krb5.conf, broker.keytab and admin.keytab in the folder, and prints a line once it has them.
set -euo pipefail
PATH=$PATH:/usr/sbin
folder=$1 port=$2 realm=TOPICSCOPE.TEST
mkdir -p "$folder"
export KRB5_CONFIG=$folder/krb5.conf KRB5_KDC_PROFILE=$folder/krb5.conf
cat >"$KRB5_CONFIG" <<CONFIG
[libdefaults]
default_realm = $realm
dns_lookup_kdc = false
dns_lookup_realm = false
dns_canonicalize_hostname = false
qualify_shortname = ""
rdns = false
udp_preference_limit = 1
[kdcdefaults]
kdc_listen = 127.0.0.1:$port
kdc_tcp_listen = 127.0.0.1:$port
[realms]
$realm = {
kdc = 127.0.0.1:$port
database_name = $folder/principals
key_stash_file = $folder/stash
}
[logging]
kdc = FILE:$folder/log
CONFIG
{
    kdb5_util create -s -P "$(openssl rand -hex 12)"
    for entry in kafka/127.0.0.1:broker admin:admin; do
        kadmin.local -q "addprinc -randkey ${entry%:*}"
        kadmin.local -q "ktadd -k $folder/${entry#*:}.keytab ${entry%:*}"
    done
} >"$folder/setup.log" 2>&1
echo ready
exec setpriv --pdeathsig KILL krb5kdc -n
