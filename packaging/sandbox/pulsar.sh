# shellcheck shell=bash
# What is particular to Pulsar in a sandbox: one standalone process, or several brokers with a bookie and ZooKeeper.
: "${instance:?}" "${security:?}"

# Netty and BookKeeper reach into the JDK.
readonly OPENS=(--add-opens=java.base/{java.io,java.lang,java.net,java.nio,java.util.zip,jdk.internal.misc,jdk.internal.platform,sun.net,sun.nio.ch}"=ALL-UNNAMED"
    --add-opens=java.management/sun.management=ALL-UNNAMED)

# shellcheck disable=SC2034 # The launcher and nodes.sh read these.
product=Pulsar default_brokers=1 default_heap=768m versions=(4.2)

is_standalone() { [[ ! -d $(node_folder zookeeper) ]]; }

launch_broker() {
    local log=-Dorg.slf4j.simpleLogger.log.org.apache.pulsar
    local main=("$log.PulsarBrokerStarter=info" org.apache.pulsar.PulsarBrokerStarter --broker-conf)
    ! is_standalone || main=("$log.PulsarStandalone=debug" org.apache.pulsar.PulsarStandaloneStarter
        --no-functions-worker --no-stream-storage --config)
    launch_node "$1" "${OPENS[@]}" -XX:MaxDirectMemorySize=1g "${main[@]}"
}

await_broker() { await_node "$1" 'setup completed\|PulsarService started'; }

bookie_settings() {
    cat <<PROPERTIES
allowLoopback=true
listeningInterface=lo
dbStorage_writeCacheMaxSizeMb=32
dbStorage_readAheadCacheMaxSizeMb=32
journalSyncData=false
diskUsageThreshold=0.999
diskUsageWarnThreshold=0.998
PROPERTIES
}

# broker_settings WEB_PORT CLIENT_PORT
broker_settings() {
    cat <<PROPERTIES
clusterName=standalone
bindAddress=127.0.0.1
advertisedAddress=127.0.0.1
webServicePort=$1
brokerServicePort=$2
webSocketServiceEnabled=true
managedLedgerDefaultEnsembleSize=1
managedLedgerDefaultWriteQuorum=1
managedLedgerDefaultAckQuorum=1
# Stock Pulsar keeps nothing that no subscription holds, and removes idle topics.
defaultRetentionTimeInMinutes=1440
defaultRetentionSizeInMB=512
brokerDeleteInactiveTopicsEnabled=false
loadBalancerEnabled=false
managedLedgerCacheSizeMB=64
PROPERTIES
}

configure_nodes() {
    local count=$1 id ports zookeeper
    mapfile -t ports < <(free_ports $((count * 2 + 2)))
    zookeeper=127.0.0.1:${ports[0]}
    echo "http://127.0.0.1:${ports[2]}" >"$instance/address"
    for ((id = 1; id <= count; id++)); do
        mkdir -p "$(node_folder "$id")"
        {
            broker_settings "${ports[id * 2]}" "${ports[id * 2 + 1]}"
            if ((count == 1)); then bookie_settings; else echo "metadataStoreUrl=zk:$zookeeper"; fi
        } >"$(node_folder "$id")/server.properties"
    done
    ((count > 1)) || return 0
    configure_zookeeper "${ports[0]}"
    mkdir "$(node_folder bookie)"
    {
        bookie_settings
        printf '%s\n' "bookiePort=${ports[1]}" advertisedAddress=127.0.0.1 journalDirectories=journal \
            ledgerDirectories=ledgers "metadataServiceUri=zk+hierarchical://$zookeeper/ledgers"
    } >"$(node_folder bookie)/server.properties"
}

add_tiered_storage() { usage_error "--tiered is for Kafka."; }

setting_of() { sed -n "s/^$2=//p" "$(node_folder "$1")/server.properties"; }

# A standalone prepares its own storage.
prepare_storage() {
    local store
    ! is_standalone || return 0
    store=$(setting_of 1 metadataStoreUrl)
    start_zookeeper
    (run_tool java org.apache.pulsar.PulsarClusterMetadataSetup --cluster standalone --metadata-store "$store" \
        --configuration-metadata-store "$store" --web-service-url "$(cat "$instance/address")" \
        --broker-service-url "pulsar://127.0.0.1:$(setting_of 1 brokerServicePort)") >"$(node_folder 1)/log" 2>&1 ||
        die "The cluster could not be prepared: $(failure_in_log 1)"
    launch_node bookie "${OPENS[@]}" -Dorg.slf4j.simpleLogger.log.org.apache.bookkeeper.common.component=info \
        org.apache.bookkeeper.server.Main --conf
    await_node bookie "Started component"
}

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
    local id file port provider=org.apache.pulsar.broker.authentication.AuthenticationProvider
    make_security_folder ""
    openssl rand -hex 32 | tr -d '\n' >"$security/token.key"
    for id in $(node_ids); do
        file=$(node_folder "$id")/server.properties
        chmod 600 "$file"
        port=$(free_ports 30 | grep -vxFf <(grep -ohE '\b[0-9]{5}\b' "$instance"/*/server.properties) | sed -n 1p)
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
    done
    port=$(setting_of 1 webServicePortTls)
    write_client token "$port" AuthenticationToken "token:$(token_for admin)"
    write_client limited "$port" AuthenticationToken "token:$(token_for limited)"
    write_client mutual "$port" AuthenticationTls "tlsCertFile:$security/admin.pem,tlsKeyFile:$security/admin.key"
}

run_tool() {
    [[ $1 == java ]] || usage_error "There is no tool named '$1'."
    exec java "${JVM_FLAGS[@]}" "${OPENS[@]}" -Dfile.encoding=UTF-8 -Dorg.slf4j.simpleLogger.defaultLogLevel=error \
        -cp "$(class_path)" "${@:2}"
}
