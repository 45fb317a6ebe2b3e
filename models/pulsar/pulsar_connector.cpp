#include "models/pulsar/pulsar_connector.h"

#include "models/base/bytes.h"
#include "models/base/format.h"
#include "models/net/handshake.h"
#include "models/pulsar/pulsar_cluster.h"

#include <QRegularExpression>
#include <QTcpSocket>

namespace topicscope::pulsar {

namespace {

QStringList listOf(const QString& text)
{
    return text.split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
}

Result<QStringList> namespacesOf(const Settings& settings)
{
    QStringList names = listOf(settings.value("pulsar.namespaces"));
    for (const QString& name : names) {
        if (!name.contains(QRegularExpression(R"(\A[-=:.\w]+(/[-=:.\w]+)?\z)")) || name.split('/').contains("..")) {
            return invalid(QString("'%1' is neither a tenant nor tenant/namespace.").arg(name));
        }
    }
    return names;
}

/// Explains why a port that accepts connections did not answer as Pulsar.
Error whyUnanswered(const Error& error, const Endpoint& endpoint, const Handshake& handshake)
{
    // Silence comes with advice only after a redirect. The port did answer then, and another broker did not.
    if (error.isSilence() && !error.advice.isEmpty()) {
        return error;
    }
    if (handshake.tls && (error.detail.contains("certificate") || error.detail.contains("unknown ca"))) {
        return clientRefused(error.detail, endpoint, *handshake.tls).value();
    }
    if (error.kind == ErrorKind::TimedOut) {
        return {ErrorKind::TimedOut, QString("%1 accepts connections, but does not answer.").arg(endpoint.text()),
                error.detail, "The broker may be frozen or overloaded."};
    }
    if (!handshake.tls && speaksTls(endpoint, handshake)) {
        return {ErrorKind::WrongProtocol,
                QString("%1 expects TLS.").arg(endpoint.text()),
                {},
                "Begin the URL with https://."};
    }
    return {ErrorKind::WrongProtocol, QString("%1 does not answer as Pulsar's admin API.").arg(endpoint.text()),
            error.detail, "Give the web service URL, often on port 8080 or 8443. Port 6650 is for clients only."};
}

/// Tests name resolution, TCP, TLS and the login, by asking for the version, which needs no further permission.
Result<> checkService(AdminClient& admin, const Handshake& handshake, const StepListener& passed)
{
    const Service& service = admin.service();
    const Endpoint endpoint = endpointOf(service.url);
    QStringList steps;
    auto socket = openSocket(endpoint, handshake, steps);
    std::ranges::for_each(steps, passed);
    if (!socket) {
        if (socket.error().kind == ErrorKind::WrongProtocol) {
            socket.error().advice = "Give the web service's TLS port, often 8443, or begin the URL with http://.";
        }
        return Failure(socket.error());
    }
    const auto version = admin.fetch("brokers/version", handshake.stop);
    const ErrorKind kind = version ? ErrorKind::Other : version.error().kind;
    if (!version && kind != ErrorKind::Authentication && kind != ErrorKind::NotAuthorized) {
        return Failure(kind == ErrorKind::Cancelled || kind == ErrorKind::Untrusted ||
                               kind == ErrorKind::AdvertisedUnreachable
                           ? version.error()
                           : whyUnanswered(version.error(), endpoint, handshake));
    }
    if (handshake.tls) {
        passed(tlsStep(**socket, *handshake.tls));
    }
    const bool hasLogin = service.hasLogin();
    if (kind == ErrorKind::Authentication) {
        return hasLogin ? Failure(version.error())
                        : fail(ErrorKind::Authentication, QString("%1 requires a login.").arg(endpoint.text()),
                               version.error().detail, "Give a token or a client certificate.");
    }
    const QString number =
        version ? QRegularExpression(R"(\A\d[\w.-]{0,30})").match(toText(version->body)).captured() : "";
    passed(QString("Admin API: %1 answers%2.")
               .arg(number.isEmpty() ? "the service" : "Pulsar " + number, hasLogin ? ", and accepts the login" : ""));
    return {};
}

} // namespace

Result<Contact> connect(const Profile& profile, const Access& access, const StepListener& passed,
                        const std::stop_token& stop)
{
    const auto url = parseServiceUrl(profile.bootstrapServers);
    const auto namespaces = namespacesOf(profile.settings);
    if (const auto error = firstError(url, namespaces)) {
        return Failure(*error);
    }
    const Handshake handshake{url->scheme() == "https" ? std::optional(access.credentials.tls) : std::nullopt,
                              access.dialer, stop};
    const auto client = std::make_shared<Client>(
        Service{*url, access, listOf(profile.settings.value("pulsar.trusted.hosts"))}, *namespaces);
    std::vector<Error> warnings;
    return checkService(client->admin, handshake, passed)
        .and_then([&] { return client->catalog.read(stop, &warnings); })
        .map([&](Metadata metadata) {
            passed(QString("Listing: %1 in %2.")
                       .arg(format::counted(std::ssize(metadata.topics), "topic"),
                            format::counted(metadata.namespaces.size(), "namespace")));
            // A plain HTTP request opens no socket, and gets a 404 only if the WebSocket API is off.
            const auto probe = client->admin.exchange({client->admin.service().at("/ws/v2/reader/")}, stop);
            client->hasSockets = !probe || probe->status != 404;
            if (client->hasSockets) {
                passed("WebSocket: on.");
            } else {
                passed("WebSocket: off. Messages can be read, but not sent. " + socketAdvice);
            }
            warnings.resize(std::min<size_t>(warnings.size(), 5));
            return Contact{createCluster(client), std::move(metadata), warnings};
        });
}

} // namespace topicscope::pulsar
