#include "models/pulsar/pulsar_connector.h"

#include "models/cluster/handshake.h"
#include "models/messages/formats/bytes.h"
#include "models/profiles/files.h"
#include "models/profiles/key_stores.h"
#include "models/pulsar/pulsar_cluster.h"
#include "models/tables/format.h"

#include <QRegularExpression>
#include <QTcpSocket>

namespace topicscope::pulsar {

namespace {

QStringList listOf(const QString& text)
{
    return text.split(QRegularExpression("[,;\\s]+"), Qt::SkipEmptyParts);
}

Result<QByteArray> tokenOf(const Settings& settings)
{
    const QString source = settingOf(settings, "pulsar.authentication");
    if (source == "none") {
        return QByteArray();
    }
    const auto text = source == "token"
                          ? settings.value("pulsar.token")
                          : readFile(settings.value("pulsar.token.location"), 64 << 10).and_then(decodeText);
    return text.and_then([](const QString& given) -> Result<QByteArray> {
        const QString token = given.trimmed().remove(QRegularExpression("\\A(token:|Bearer )"));
        if (!token.contains(QRegularExpression("\\A[!-~]+\\z"))) {
            return invalid("The token is empty, or holds white space or a character that no token has.");
        }
        return token.toLatin1();
    });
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

/// Why a port that takes connections gave no answer as Pulsar.
Error whyUnanswered(const Error& error, const Endpoint& endpoint, const Route& route)
{
    if (route.tls && (error.detail.contains("certificate") || error.detail.contains("unknown ca"))) {
        return clientRefused(error.detail, endpoint, *route.tls).value();
    }
    if (error.kind == ErrorKind::TimedOut) {
        return {ErrorKind::TimedOut, QString("%1 takes connections, but does not answer.").arg(endpoint.text()),
                error.detail, "The broker may be frozen or overloaded."};
    }
    if (!route.tls && speaksTls(endpoint, route)) {
        return {ErrorKind::WrongProtocol,
                QString("%1 expects TLS.").arg(endpoint.text()),
                {},
                "Begin the URL with https://."};
    }
    return {ErrorKind::WrongProtocol, QString("%1 does not answer as Pulsar's admin API.").arg(endpoint.text()),
            error.detail, "Give the web service URL, often on port 8080 or 8443. Port 6650 is for clients only."};
}

/// The name, TCP, TLS and the login. The version needs no right beyond that.
Result<> greet(AdminClient& admin, const Route& route, const StepListener& passed)
{
    const Service& service = admin.service();
    const Endpoint endpoint{service.url.host(QUrl::EncodeUnicode), service.url.port(route.tls ? 443 : 80)};
    QStringList steps;
    auto socket = openSocket(endpoint, route, steps);
    std::ranges::for_each(steps, passed);
    if (!socket) {
        if (socket.error().kind == ErrorKind::WrongProtocol) {
            socket.error().advice = "Give the web service's TLS port, often 8443, or begin the URL with http://.";
        }
        return Failure(socket.error());
    }
    const auto version = admin.fetch("brokers/version", route.stop);
    const ErrorKind kind = version ? ErrorKind::Other : version.error().kind;
    if (!version && kind != ErrorKind::Authentication && kind != ErrorKind::NotAuthorized) {
        return Failure(kind == ErrorKind::Cancelled || kind == ErrorKind::Untrusted ||
                               kind == ErrorKind::AdvertisedUnreachable
                           ? version.error()
                           : whyUnanswered(version.error(), endpoint, route));
    }
    if (route.tls) {
        passed(tlsStep(**socket, *route.tls));
    }
    const bool named = !service.access.bearerToken.isEmpty() || !service.access.tls.key.isEmpty();
    if (kind == ErrorKind::Authentication) {
        return named ? Failure(version.error())
                     : fail(ErrorKind::Authentication, QString("%1 wants a login.").arg(endpoint.text()),
                            version.error().detail, "Give a token or a client certificate.");
    }
    const QString number =
        version ? QRegularExpression(R"(\A\d[\w.-]{0,30})").match(toText(version->body)).captured() : "";
    passed(QString("Admin API: %1 answers%2.")
               .arg(number.isEmpty() ? "the service" : "Pulsar " + number, named ? ", and takes the login" : ""));
    return {};
}

} // namespace

Result<QUrl> parseServiceUrl(const QString& text)
{
    const QUrl url(text.trimmed(), QUrl::StrictMode);
    if (url.scheme().startsWith("pulsar")) {
        return invalid("That is the URL of Pulsar's binary protocol.",
                       "Give the web service URL, such as http://broker:8080.");
    }
    // The text is not repeated, as it may hold a password.
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https") ||
        !url.userInfo().isEmpty() || url.hasQuery() || url.hasFragment()) {
        return invalid("The service URL is not of the form http://host:port or https://host:port.",
                       "Give one address, without a user, a password or a query.");
    }
    return QUrl(url.toString(QUrl::FullyEncoded).remove(QRegularExpression("(/admin(/v2)?)?/*$")));
}

Result<Connection> connect(const Profile& profile, const Resolver& resolve, const StepListener& passed,
                           const std::stop_token& stop)
{
    const auto url = parseServiceUrl(profile.bootstrapServers);
    const auto token = tokenOf(profile.settings);
    const auto namespaces = namespacesOf(profile.settings);
    const auto tls = loadTls(profile.settings, "", stop);
    if (const auto error = firstError(url, token, namespaces, tls)) {
        return Failure(*error);
    }
    const Route route{url->scheme() == "https" ? std::optional(*tls) : std::nullopt, resolve, stop};
    const auto client = std::make_shared<Client>(
        Service{*url, {.tls = *tls, .bearerToken = *token}, listOf(profile.settings.value("pulsar.trusted.hosts"))},
        *namespaces);
    std::vector<Error> warnings;
    return greet(client->admin, route, passed)
        .and_then([&] { return client->catalog.read(stop, &warnings); })
        .map([&](Metadata metadata) {
            passed(QString("Listing: %1 in %2.")
                       .arg(format::counted(std::ssize(metadata.topics), "topic"),
                            format::counted(metadata.namespaces.size(), "namespace")));
            // A request that is no upgrade opens nothing, and is not found only where the API is off.
            const auto probe = client->admin.exchange({client->admin.service().at("/ws/v2/reader/")}, stop);
            client->hasSockets = !probe || probe->status != 404;
            if (client->hasSockets) {
                passed("WebSocket: on.");
            } else {
                passed("WebSocket: off. Messages can be read, but not sent. " + socketAdvice);
            }
            warnings.resize(std::min<size_t>(warnings.size(), 5));
            return Connection{createCluster(client), std::move(metadata), warnings};
        });
}

} // namespace topicscope::pulsar
