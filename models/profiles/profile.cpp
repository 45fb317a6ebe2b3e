#include "models/profiles/profile.h"

#include "models/net/endpoint.h"

#include <QRegularExpression>

namespace topicscope {

void Profile::switchTo(ClusterKind newKind)
{
    if (std::exchange(kind, newKind) == newKind) {
        return;
    }
    settings.removeIf([](const auto& entry) { return !entry.key().startsWith("ssl."); });
    if (kind == ClusterKind::Pulsar) {
        schemaRegistry.clear();
    }
}

Result<QString> Profile::firstServer() const
{
    if (kind == ClusterKind::Pulsar) {
        return parseServiceUrl(bootstrapServers).map([](const QUrl& url) { return url.authority(); });
    }
    return parseEndpoints(bootstrapServers).map([](const std::vector<Endpoint>& all) { return all.front().text(); });
}

QString Profile::withTunnel(const QString& address) const
{
    const QString tunnel = route.ssh + route.socks5Text();
    return tunnel.isEmpty() ? address : address + " via " + tunnel;
}

bool Profile::encrypted() const
{
    return kind == ClusterKind::Pulsar ? bootstrapServers.trimmed().startsWith("https", Qt::CaseInsensitive)
                                       : usesTls(settings);
}

QString Profile::securityText() const
{
    return topicscope::securityText(kind, settings, encrypted());
}

std::vector<const SettingKind*> Profile::secretsToAskFor() const
{
    auto missing = missingSecrets(kind, settings);
    std::erase_if(missing, [this](const SettingKind* setting) {
        return (setting->use == SettingKind::Use::Registry && schemaRegistry.isEmpty()) ||
               (setting->use == SettingKind::Use::Connect && !settings.contains(connectUrlKey));
    });
    return missing;
}

void Profile::fillSecrets(const Settings& secrets)
{
    for (const SettingKind* setting : missingSecrets(kind, settings)) {
        settings.insert(setting->key, secrets.value(setting->key));
    }
}

Result<QUrl> parseServiceUrl(const QString& text)
{
    const QUrl url(text.trimmed(), QUrl::StrictMode);
    if (url.scheme().startsWith("pulsar")) {
        return invalid("That is the URL of Pulsar's binary protocol.",
                       "Give the web service URL, such as http://broker:8080.");
    }
    // The error does not quote the text, which may hold a password.
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https") ||
        !url.userInfo().isEmpty() || url.hasQuery() || url.hasFragment()) {
        return invalid("The service URL is not of the form http://host:port or https://host:port.",
                       "Give one address, without a user, a password or a query.");
    }
    return QUrl(url.toString(QUrl::FullyEncoded).remove(QRegularExpression("(/admin(/v2)?)?/*$")));
}

Result<QList<QUrl>> parseRegistryUrls(const QString& text)
{
    // The errors do not quote the address, which may hold a password.
    if (text.contains('@')) {
        return invalid("The schema registry's address may not hold a user or a password.",
                       "Put the user and the password in the security settings, or in the --command-config file.");
    }
    QList<QUrl> urls;
    for (const QString& address : text.split(QRegularExpression("[,\\s]+"), Qt::SkipEmptyParts)) {
        const QUrl url(address, QUrl::StrictMode);
        if (!url.isValid() || url.host().isEmpty() || url.hasQuery() || url.hasFragment() ||
            (url.scheme() != "http" && url.scheme() != "https")) {
            return invalid(
                "The schema registry's address must be of the form http://host:port or https://host:port/path.");
        }
        // QUrl::StripTrailingSlash would keep a path that is only a slash.
        urls.append(url.adjusted(url.path() == "/" ? QUrl::RemovePath : QUrl::StripTrailingSlash));
    }
    return urls;
}

} // namespace topicscope
