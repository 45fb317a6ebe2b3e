# shellcheck shell=bash
# The CA, certificates and password of a secured sandbox.
: "${instance:?}"

security=$instance/security

# issue NAME SUBJECT [EXTENSION]: a key and a certificate from the CA, as PEM and as PKCS#12.
issue() {
    openssl req -x509 -newkey rsa:2048 -noenc -days 30 -subj "/CN=$2" -CA ca.pem -CAkey ca.key \
        -addext basicConstraints=CA:FALSE ${3:+-addext "$3"} -keyout "$1.key" -out "$1.pem" &&
        openssl pkcs12 -export -inkey "$1.key" -in "$1.pem" -passout file:password -out "$1.p12"
}

make_certificates() {
    openssl req -x509 -newkey rsa:2048 -noenc -days 30 -subj "/CN=Topicscope sandbox CA" -keyout ca.key -out ca.pem &&
        issue broker "Topicscope sandbox broker" "subjectAltName=IP:127.0.0.1$1" && issue admin admin
}

# make_security_folder MORE_NAMES, such as ",DNS:broker.example" for the brokers' certificate.
make_security_folder() {
    command -v openssl >/dev/null || die "The secured sandbox needs the openssl program."
    mkdir -m 700 "$security"
    openssl rand -hex 12 >"$security/password"
    (cd "$security" && make_certificates "$1" >log 2>&1) || die "No certificates could be made: $(tail -n 1 "$security/log")"
}
