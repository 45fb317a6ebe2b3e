# shellcheck shell=bash
# A Kafka Connect worker beside a Kafka sandbox, with the file connectors.
: "${instance:?}" "${here:?}" "${security:?}"

connect_pom=$here/connect.pom.xml

fetch_connect() { resolve_jars "$connect_pom" "Kafka Connect"; }

# Beside a secured cluster the worker demands TLS and a login, and each client file gets them for Topicscope.
secure_connect() {
    local folder=$1 url=$2 password client
    password=$(cat "$security/password")
    (umask 077 && echo "admin=$password" >"$folder/users")
    echo "KafkaConnect { org.apache.kafka.connect.rest.basic.auth.extension.PropertyFileLoginModule required file=\"users\"; };" \
        >"$folder/jaas.conf"
    chmod 600 "$folder/server.properties"
    # Connect 4.2.0 fails to start with TLS unless the cipher suites are named.
    printf '%s\n' rest.extension.classes=org.apache.kafka.connect.rest.basic.auth.extension.BasicAuthSecurityRestExtension \
        rest.advertised.listener=https listeners.https.ssl.keystore.{type=PKCS12,location=../security/broker.p12} \
        listeners.https.ssl.cipher.suites=TLS_AES_128_GCM_SHA256 listeners.https.ssl.enabled.protocols=TLSv1.3 \
        "listeners.https.ssl.keystore.password=$password" >>"$folder/server.properties"
    for client in "$security"/*.properties; do
        printf '%s\n' "connect.url=$url" "connect.ssl.ca.location=$security/ca.pem" >>"$client"
        [[ $client == */limited.properties ]] || printf '%s\n' connect.username=admin "connect.password=$password" >>"$client"
    done
}

configure_connect() {
    local folder=$1 scheme=http url
    [[ ! -d $security ]] || scheme=https
    url=$scheme://127.0.0.1:$(free_ports 1)
    mkdir "$folder"
    echo "$url" >"$folder/url"
    printf '%s\n' "bootstrap.servers=$(cat "$instance/address")" group.id=sandbox-connect "listeners=$url" \
        rest.advertised.host.name=127.0.0.1 plugin.discovery=service_load offset.flush.interval.ms=1000 \
        {key,value}.converter=org.apache.kafka.connect.storage.StringConverter \
        config.storage.topic=connect-configs offset.storage.topic=connect-offsets status.storage.topic=connect-status \
        {config,offset,status}.storage.replication.factor=1 {offset,status}.storage.partitions=1 \
        scheduled.rebalance.max.delay.ms=0 >"$folder/server.properties"
    [[ $scheme == http ]] || secure_connect "$folder" "$url"
}

start_connect() {
    local folder
    folder=$(node_folder connect)
    if ! node_pid connect >/dev/null; then
        fetch_connect
        [[ -d $folder ]] || configure_connect "$folder"
        # The later class path takes the place of the brokers'.
        launch_node connect -cp "$(jar_folder "$connect_pom")/*" -Djava.security.auth.login.config=jaas.conf \
            -Dorg.slf4j.simpleLogger.log.org.apache.kafka.connect.runtime.distributed.DistributedHerder=info \
            org.apache.kafka.connect.cli.ConnectDistributed
    fi
    await_node connect 'Finished starting connectors and tasks'
    cat "$folder/url"
}
