#pragma once

#include "models/net/http.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QStringList>

#include <mutex>
#include <vector>

namespace topicscope::pulsar {

/// The address of Pulsar's web service, and the credentials for it.
struct Service {
    /// Has no trailing slash.
    QUrl url;
    Access access;
    /// Hosts besides the service's own that may see the credentials. A '*' stands for any text.
    QStringList trustedHosts;

    /// `path` begins with a slash, is encoded, and may have a query.
    [[nodiscard]] QUrl at(const QString& path) const;
    /// Whether there is a token or a client certificate.
    [[nodiscard]] bool hasLogin() const;
    [[nodiscard]] bool trusts(const QString& host) const;
};

/// The admin REST API. Calls block, and may come from any number of threads.
class AdminClient {
public:
    static constexpr int mostRedirects = 8;

    explicit AdminClient(Service service) : m_service(std::move(service)) {}

    [[nodiscard]] const Service& service() const { return m_service; }
    /// Follows redirects, and leaves every other status to the caller.
    Result<HttpReply> exchange(HttpRequest request, const std::stop_token& stop);
    /// For `fetch`, `get` and `change`, `path` follows "/admin/v2/", and any status other than 2xx is an error.
    Result<HttpReply> fetch(const QString& path, const std::stop_token& stop);
    /// Returns the reply's JSON, or null for an empty reply.
    Result<QJsonValue> get(const QString& path, const std::stop_token& stop);
    Result<> change(const QByteArray& method, const QString& path, const QByteArray& body, const std::stop_token& stop);

private:
    Result<HttpReply> send(const HttpRequest& request, const Access& access, const std::stop_token& stop);

    Service m_service;
    std::mutex m_mutex;
    std::vector<HttpClient> m_idle;
};

/// A topic that moves between brokers usually has its new owner within this time.
constexpr std::chrono::seconds handoverTime{2};

/// Converts a reply's HTTP status into an error, with the broker's reason.
Error errorOf(const HttpReply& reply);
QStringList stringsOf(const QJsonValue& array);

/// Adds the missing permission to an authorization error, as advice.
template <class Value>
Result<Value> withMissingPermission(const QString& permission, Result<Value> result)
{
    if (!result && result.error().kind == ErrorKind::NotAuthorized && result.error().advice.isEmpty()) {
        result.error().advice = "This requires " + permission + '.';
    }
    return result;
}

} // namespace topicscope::pulsar
