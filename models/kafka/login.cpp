#include "models/kafka/login.h"

#include "models/base/clock.h"
#include "models/kafka/admin_call.h"
#include "models/net/trust.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace topicscope::kafka {
namespace {

std::vector<Broker> learnedBrokers(const char* statistics)
{
    std::vector<Broker> brokers;
    const QJsonObject known = QJsonDocument::fromJson(statistics)["brokers"].toObject();
    for (const QJsonValue broker : known) {
        if (const QString address = broker["nodename"].toString(); broker["source"] == "learned") {
            brokers.push_back(
                {broker["nodeid"].toInt(), address.section(':', 0, -2), address.section(':', -1).toInt()});
        }
    }
    return brokers;
}

} // namespace

Failure loginRefusal(const Credentials& credentials, const QString& text)
{
    const QString& mechanism = credentials.saslMechanism;
    if (mechanism == "GSSAPI" && text.contains("No worthy mechs")) {
        return fail(ErrorKind::Authentication, "Kerberos support is not installed.", text,
                    "On Debian, install libsasl2-modules-gssapi-mit.");
    }
    if (mechanism == "GSSAPI") {
        const bool noTicket = text.contains("No Kerberos credentials") || text.contains("expired", Qt::CaseInsensitive);
        return fail(
            ErrorKind::Authentication, noTicket ? "There is no valid Kerberos ticket." : "The Kerberos login failed.",
            text, noTicket ? "Run kinit, then connect again." : "Check the service name, and the broker's host name.");
    }
    if (credentials.tokens) {
        return fail(
            ErrorKind::Authentication, "The broker refused the token.", text,
            QString("The token comes from %1. Check that the broker trusts that issuer, and that the token is meant "
                    "for this cluster.")
                .arg(credentials.tokens->origin()));
    }
    return fail(ErrorKind::Authentication,
                QString("The broker refused the user '%1' or its password.").arg(credentials.user), text,
                mechanism == "PLAIN"
                    ? "Check the user name and the password."
                    : "Check the user name and the password, and that the user has credentials for " + mechanism + '.');
}

Properties securityProperties(const Credentials& credentials, bool encrypted)
{
    const QString transport = encrypted ? "SSL" : "PLAINTEXT";
    Properties properties{
        {"security.protocol", credentials.saslMechanism.isEmpty() ? transport : "SASL_" + transport},
        {"sasl.mechanism", credentials.saslMechanism},
        {"sasl.username", credentials.user},
        {"sasl.password", credentials.password},
        {"sasl.kerberos.service.name", credentials.kerberosService},
    };
    if (encrypted) {
        const Tls& tls = credentials.tls;
        properties.insert({{"ssl.endpoint.identification.algorithm", tls.verifyHost ? "https" : "none"},
                           {"ssl.ca.pem", trustedAuthorities(tls)},
                           {"ssl.certificate.pem", tls.certificates},
                           {"ssl.key.pem", tls.key}});
    }
    properties.removeIf([](const auto& property) { return property.value().isEmpty(); });
    // By default, librdkafka would run kinit through a shell.
    properties.insert({{"sasl.kerberos.min.time.before.relogin", "0"}, {"sasl.kerberos.kinit.cmd", ""}});
    return properties;
}

Result<std::vector<Broker>> logIn(ClientSettings connection, std::chrono::seconds timeout, const std::stop_token& stop)
{
    // One attempt: retries with a wrong password can lock an account.
    connection.properties.insert({{"statistics.interval.ms", "20"}, {"reconnect.backoff.ms", "2000"}});
    const auto client = createClient(RD_KAFKA_PRODUCER, connection, RD_KAFKA_EVENT_STATS | RD_KAFKA_EVENT_ERROR);
    if (!client) {
        return Failure(client.error());
    }
    const Queue events(rd_kafka_queue_get_main(client->get()));
    const auto deadline = Clock::now() + timeout;
    std::vector<Broker> brokers;
    while (brokers.empty() && Clock::now() < deadline && !stop.stop_requested()) {
        const Event event = nextEvent(events.get(), deadline, stop);
        if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_STATS) {
            brokers = learnedBrokers(rd_kafka_event_stats(event.get()));
        } else if (event && rd_kafka_event_error(event.get()) == RD_KAFKA_RESP_ERR__AUTHENTICATION) {
            return loginRefusal(connection.access.credentials, rd_kafka_event_error_string(event.get()));
        } else if (event && rd_kafka_event_error(event.get()) == RD_KAFKA_RESP_ERR__SSL) {
            return fail(ErrorKind::Untrusted, "The TLS handshake failed.", rd_kafka_event_error_string(event.get()));
        }
    }
    return brokers;
}

Result<> checkOffer(const Settings& settings, const QString& server, const std::optional<QStringList>& offered)
{
    const QString mechanism = settingOf(settings, "sasl.mechanism");
    if (!offered || (usesSasl(settings) ? offered->contains(mechanism) : offered->isEmpty())) {
        return {};
    }
    if (offered->isEmpty()) {
        return fail(
            ErrorKind::WrongProtocol, QString("%1 does not use SASL.").arg(server), {},
            QString("Use the SASL listener's port, or the protocol %1.").arg(usesTls(settings) ? "SSL" : "PLAINTEXT"));
    }
    const QString offer = "It offers " + offered->join(", ") + '.';
    if (usesSasl(settings)) {
        return fail(ErrorKind::WrongMechanism, QString("%1 does not offer the mechanism %2.").arg(server, mechanism),
                    offer,
                    settings.contains("sasl.mechanism") ? "" : "GSSAPI is the default, as sasl.mechanism is not set.");
    }
    return fail(ErrorKind::WrongProtocol, QString("%1 needs a SASL login.").arg(server), offer,
                QString("Use the protocol %1.").arg(usesTls(settings) ? "SASL_SSL" : "SASL_PLAINTEXT"));
}

} // namespace topicscope::kafka
