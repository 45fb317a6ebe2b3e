#pragma once

#include "models/formats/json.h"
#include "models/net/http.h"

#include <atomic>

namespace topicscope {

/// The REST API of a Confluent-compatible schema registry. Calls block, and may come from any thread.
class RegistryClient {
public:
    struct Request {
        /// Begins with a slash, is encoded, and may have a query.
        QString path;
        /// Names what is asked for in an error, such as "schema 7".
        QString what;
        QByteArray method = "GET";
        std::optional<Json> body;
        /// Whether to try again after a passing fault. Otherwise a request goes to the next address only if it
        /// cannot have arrived.
        bool repeatable = true;
    };

    /// The addresses are of one registry, and are tried in turn. There must be at least one.
    RegistryClient(QList<QUrl> addresses, Access access)
        : m_addresses(std::move(addresses)), m_access(std::move(access))
    {
    }

    Result<Json> call(const Request& request, const std::stop_token& stop) const;
    /// Asks for the path, and if the registry finds nothing there or refuses, for the fallback.
    Result<Json> getWithFallback(const QString& path, const QString& fallbackPath, const QString& what,
                                 const std::stop_token& stop) const;
    /// Asks under the subject, and if the registry finds nothing, under no more than the subject's context.
    Result<Json> getUnderSubject(const QString& path, const QString& subject, const QString& what,
                                 const std::stop_token& stop) const;
    /// Asks once at each address whether a registry answers there.
    [[nodiscard]] Result<> check(const std::stop_token& stop) const;
    /// Whether this is Apicurio's Confluent-compatible API, whose own API lies two folders up.
    [[nodiscard]] bool isApicurio() const { return m_addresses.front().path().contains("/apis/ccompat/"); }

    /// The prefix that names a subject's context, such as ":.staging:". Empty for the default context.
    static QString contextOf(const QString& subject);
    static QString subjectPath(const QString& subject);
    /// A version below 1 means the latest.
    static QString versionPath(const QString& subject, int version);

private:
    Result<Json> tryEachAddress(const Request& request, std::chrono::seconds timeout,
                                const std::stop_token& stop) const;

    QList<QUrl> m_addresses;
    Access m_access;
    /// The address that answered last.
    mutable std::atomic<qsizetype> m_current = 0;
};

} // namespace topicscope
