#include "models/kafka/login.h"

#include "models/cluster/clock.h"
#include "models/kafka/admin_call.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace topicscope::kafka {
namespace {

Failure refusal(const Properties& connection, const QString& text)
{
    const QString mechanism = connection.value("sasl.mechanism");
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
    if (mechanism == "OAUTHBEARER" && text.contains("Failed to acquire")) {
        return fail(ErrorKind::Authentication, "The token endpoint gave no token.", text,
                    "Check its address, the client id and the client secret.");
    }
    if (mechanism == "OAUTHBEARER") {
        return fail(ErrorKind::Authentication, "The broker refused the token.", text,
                    "Check the scope, and that the broker trusts this endpoint.");
    }
    return fail(
        ErrorKind::Authentication,
        QString("The broker refused the user '%1' or its password.").arg(connection.value("sasl.username")), text,
        mechanism == "PLAIN" ? "Check both." : "Check both, and that the user has a password for " + mechanism + '.');
}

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

Result<Properties> securityProperties(const Settings& settings, const std::optional<Tls>& tls)
{
    using Use = SettingKind::Use;
    // Left alone, librdkafka would run kinit through a shell.
    Properties properties{{"sasl.kerberos.min.time.before.relogin", "0"}, {"sasl.kerberos.kinit.cmd", ""}};
    for (const SettingKind& kind : settingKinds()) {
        if (kind.use == Use::Tls || kind.use == Use::Registry || !kind.applies(settings)) {
            continue;
        }
        const QString value = settingOf(settings, kind.key);
        if (!value.isEmpty()) {
            properties.insert(kind.key, value);
        } else if (kind.use == Use::Password || kind.type == SettingKind::Type::Url || kind.key.contains(".client.")) {
            return fail(ErrorKind::InvalidConfig,
                        QString("%1 needs a %2 (%3).")
                            .arg(settingOf(settings, "sasl.mechanism"), kind.label.toLower(), kind.key));
        }
    }
    if (properties.value("sasl.mechanism") == "OAUTHBEARER") {
        properties.insert("sasl.oauthbearer.method", "oidc");
    }
    if (tls) {
        properties.insert("ssl.endpoint.identification.algorithm", tls->verifyHost ? "https" : "none");
        for (const auto& [key, pem] : {std::pair{"ssl.ca.pem", tls->authorities},
                                       {"ssl.certificate.pem", tls->certificates},
                                       {"ssl.key.pem", tls->key}}) {
            if (!pem.isEmpty()) {
                properties.insert(key, pem);
            }
        }
    }
    return properties;
}

Result<std::vector<Broker>> logIn(Properties connection, std::chrono::seconds patience, const std::stop_token& stop)
{
    // One attempt: retries with a wrong password can lock an account.
    connection.insert({{"statistics.interval.ms", "20"}, {"reconnect.backoff.ms", "2000"}});
    const auto client = createClient(RD_KAFKA_PRODUCER, connection, RD_KAFKA_EVENT_STATS | RD_KAFKA_EVENT_ERROR);
    if (!client) {
        return Failure(client.error());
    }
    const Queue events(rd_kafka_queue_get_main(client->get()));
    const auto deadline = Clock::now() + patience;
    std::vector<Broker> brokers;
    while (brokers.empty() && Clock::now() < deadline && !stop.stop_requested()) {
        const Event event = nextEvent(events.get(), deadline, stop);
        if (rd_kafka_event_type(event.get()) == RD_KAFKA_EVENT_STATS) {
            brokers = learnedBrokers(rd_kafka_event_stats(event.get()));
        } else if (event && rd_kafka_event_error(event.get()) == RD_KAFKA_RESP_ERR__AUTHENTICATION) {
            return refusal(connection, rd_kafka_event_error_string(event.get()));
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
            ErrorKind::WrongProtocol, QString("%1 takes no SASL login.").arg(server), {},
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
