# shellcheck shell=bash
# The secured mode of a Kafka sandbox: four more listeners, users and the standard authorizer.
# The plain listener stays, with every right, for the brokers themselves and for setting things up.
: "${instance:?}" "${security:?}"

# write_client NAME ADDRESS PROTOCOL [LINE]...
write_client() {
    printf '%s\n' "bootstrap.servers=$2" "security.protocol=$3" "${@:4}" >"$security/$1.properties"
    [[ $3 != *SSL ]] || printf '%s\n' ssl.truststore.type=PEM "ssl.truststore.location=$security/ca.pem" >>"$security/$1.properties"
}

# write_clients PASSWORD TLS MUTUAL SASL_SSL SASL_PLAINTEXT [OPEN], each listener as its address.
write_clients() {
    local module=sasl.jaas.config=org.apache.kafka.common.security login="required username=\"admin\" password=\"$1\";"
    write_client tls "$2" SSL
    write_client mutual "$3" SSL ssl.keystore.type=PKCS12 "ssl.keystore.location=$security/admin.p12" "ssl.keystore.password=$1"
    write_client plain "$4" SASL_SSL sasl.mechanism=PLAIN "$module.plain.PlainLoginModule $login"
    write_client scram-512 "$4" SASL_SSL sasl.mechanism=SCRAM-SHA-512 "$module.scram.ScramLoginModule $login"
    write_client scram-256 "$5" SASL_PLAINTEXT sasl.mechanism=SCRAM-SHA-256 "$module.scram.ScramLoginModule $login"
    write_client limited "$4" SASL_SSL sasl.mechanism=PLAIN "$module.plain.PlainLoginModule ${login/admin/limited}"
    [[ -z ${6:-} ]] || write_client open "$6" PLAINTEXT
}

# secure_nodes ADVERTISED_HOST, which is empty for listeners that can be reached directly.
secure_nodes() {
    local advertised=${1:-127.0.0.1} bound=127.0.0.1 names=(TLS MUTUAL SASL_SSL SASL_PLAINTEXT) certified=""
    local id index file password ports listeners addresses module=org.apache.kafka.common.security
    ! uses_zookeeper || usage_error "--secure needs the newest Kafka version."
    if [[ -n $1 ]]; then
        bound=127.0.0.2
        names+=(OPEN)
        for id in $(node_ids); do certified+=,DNS:${advertised//'{id}'/$id}; done
    fi
    make_security_folder "$certified"
    password=$(cat "$security/password")
    # shellcheck disable=SC2034 # kafka.sh reads it.
    initial_users=(--add-scram "SCRAM-SHA-256=[name=admin,password=$password]"
        --add-scram "SCRAM-SHA-512=[name=admin,password=$password]")
    for id in $(node_ids); do
        file=$(node_folder "$id")/server.properties
        chmod 600 "$file"
        mapfile -t ports < <(free_ports 30 | grep -vxFf <(grep -ohE '\b[0-9]{5}\b' "$instance"/broker-*/server.properties))
        listeners="" addresses=()
        for index in "${!names[@]}"; do
            listeners+=,${names[index]}://$bound:${ports[index]}
            addresses+=("${advertised//'{id}'/$id}:${ports[index]}")
        done
        sed -i -E "s#^(listeners=.*)#\1$listeners#
            s#^(advertised.listeners=.*)#\1${listeners//$bound/${advertised//'{id}'/$id}}#
            s#^(listener.security.protocol.map=.*)#\1,OPEN:PLAINTEXT,TLS:SSL,MUTUAL:SSL,SASL_SSL:SASL_SSL,SASL_PLAINTEXT:SASL_PLAINTEXT#" "$file"
        cat >>"$file" <<PROPERTIES
authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
super.users=User:ANONYMOUS;User:admin;User:CN=admin
ssl.keystore.type=PKCS12
ssl.keystore.location=../security/broker.p12
ssl.keystore.password=$password
ssl.truststore.type=PEM
ssl.truststore.location=../security/ca.pem
listener.name.mutual.ssl.client.auth=required
listener.name.sasl_ssl.sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-512,OAUTHBEARER
listener.name.sasl_ssl.plain.sasl.jaas.config=$module.plain.PlainLoginModule required user_admin="$password" user_limited="$password";
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=$module.scram.ScramLoginModule required;
listener.name.sasl_ssl.oauthbearer.sasl.jaas.config=$module.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="admin";
listener.name.sasl_plaintext.sasl.enabled.mechanisms=SCRAM-SHA-256
listener.name.sasl_plaintext.scram-sha-256.sasl.jaas.config=$module.scram.ScramLoginModule required;
PROPERTIES
        ((id > 1)) || write_clients "$password" "${addresses[@]}"
    done
}
