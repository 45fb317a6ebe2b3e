# shellcheck shell=bash
# What is particular to Pulsar in a sandbox: one standalone process with a broker, a bookie and their metadata.
: "${instance:?}" "${security:?}"

# Netty and BookKeeper reach into the JDK.
readonly OPENS=(--add-opens=java.base/{java.io,java.lang,java.net,java.nio,java.util.zip,jdk.internal.misc,jdk.internal.platform,sun.net,sun.nio.ch}"=ALL-UNNAMED"
    --add-opens=java.management/sun.management=ALL-UNNAMED)

# shellcheck disable=SC2034 # The launcher and nodes.sh read these.
{
    product=Pulsar default_brokers=1 default_heap=768m started_line="setup completed"
    node_arguments=("${OPENS[@]}" -XX:MaxDirectMemorySize=1g -Dorg.slf4j.simpleLogger.log.org.apache.pulsar.PulsarStandalone=debug
        org.apache.pulsar.PulsarStandaloneStarter --no-functions-worker --no-stream-storage --config)
}

configure_nodes() {
    local ports folder
    (($1 == 1)) || usage_error "A standalone Pulsar has one broker."
    folder=$(node_folder 1)
    mkdir -p "$folder"
    mapfile -t ports < <(free_ports 2)
    echo "http://127.0.0.1:${ports[0]}" >"$instance/address"
    cat >"$folder/server.properties" <<PROPERTIES
clusterName=standalone
bindAddress=127.0.0.1
advertisedAddress=127.0.0.1
webServicePort=${ports[0]}
brokerServicePort=${ports[1]}
webSocketServiceEnabled=true
allowLoopback=true
listeningInterface=lo
managedLedgerDefaultEnsembleSize=1
managedLedgerDefaultWriteQuorum=1
managedLedgerDefaultAckQuorum=1
# Stock Pulsar keeps nothing that no subscription holds, and removes idle topics.
defaultRetentionTimeInMinutes=1440
defaultRetentionSizeInMB=512
brokerDeleteInactiveTopicsEnabled=false
loadBalancerEnabled=false
managedLedgerCacheSizeMB=64
dbStorage_writeCacheMaxSizeMb=32
dbStorage_readAheadCacheMaxSizeMb=32
journalSyncData=false
diskUsageThreshold=0.999
diskUsageWarnThreshold=0.998
PROPERTIES
}

# A standalone prepares its own storage.
format_nodes() { :; }

base64url() { base64 -w0 | tr '+/' '-_' | tr -d =; }

token_for() {
    local signed
    signed=$(printf '{"alg":"HS256"}' | base64url).$(printf '{"sub":"%s"}' "$1" | base64url)
    echo "$signed.$(printf %s "$signed" | openssl dgst -sha256 -hmac "$(cat "$security/token.key")" -binary | base64url)"
}

# write_client NAME PORT PLUGIN PARAMETERS: as Pulsar's own client.conf.
write_client() {
    printf '%s\n' "webServiceUrl=https://127.0.0.1:$2" "tlsTrustCertsFilePath=$security/ca.pem" \
        "authPlugin=org.apache.pulsar.client.impl.auth.$3" "authParams=$4" >"$security/$1.properties"
}

# The role "admin" may do anything, and "limited" only what it is then granted.
secure_nodes() {
    local file port provider=org.apache.pulsar.broker.authentication.AuthenticationProvider
    make_security_folder
    openssl rand -hex 32 | tr -d '\n' >"$security/token.key"
    file=$(node_folder 1)/server.properties
    chmod 600 "$file"
    port=$(free_ports 3 | grep -vxFf <(grep -oE '\b[0-9]{5}\b' "$file") | sed -n 1p)
    cat >>"$file" <<PROPERTIES
webServicePortTls=$port
tlsCertificateFilePath=$security/broker.pem
tlsKeyFilePath=$security/broker.key
tlsTrustCertsFilePath=$security/ca.pem
authenticationEnabled=true
authorizationEnabled=true
authenticationProviders=${provider}Token,${provider}Tls
tokenSecretKey=data:;base64,$(base64 -w0 <"$security/token.key")
superUserRoles=admin
brokerClientAuthenticationPlugin=org.apache.pulsar.client.impl.auth.AuthenticationToken
brokerClientAuthenticationParameters=token:$(token_for admin)
PROPERTIES
    write_client token "$port" AuthenticationToken "token:$(token_for admin)"
    write_client limited "$port" AuthenticationToken "token:$(token_for limited)"
    write_client mutual "$port" AuthenticationTls "tlsCertFile:$security/admin.pem,tlsKeyFile:$security/admin.key"
}

run_tool() {
    [[ $1 == java ]] || usage_error "There is no tool named '$1'."
    exec java "${JVM_FLAGS[@]}" "${OPENS[@]}" -Dfile.encoding=UTF-8 -Dorg.slf4j.simpleLogger.defaultLogLevel=error \
        -cp "$(class_path)" "${@:2}"
}
