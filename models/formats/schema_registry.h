#pragma once

#include "models/base/clock.h"
#include "models/formats/json.h"
#include "models/formats/schema.h"
#include "models/net/http.h"

#include <QUrl>

#include <map>
#include <mutex>
#include <shared_mutex>
#include <stop_token>

namespace topicscope {

namespace limits {
constexpr int schemaBytes = 16 << 20;
constexpr int schemaReferences = 200;
/// How many failed ids end the lookups. Otherwise every value that only looks like a schema id would cost a request.
constexpr int unknownSchemaIds = 200;
} // namespace limits

/// A Confluent-compatible schema registry, which is only ever read. Thread-safe.
class SchemaRegistry {
public:
    using Found = Result<std::shared_ptr<const Schema>>;

    /// Makes no request.
    explicit SchemaRegistry(QUrl url, Access access = {}) : m_url(std::move(url)), m_access(std::move(access)) {}

    /// Returns the schema with this id. Blocks unless the result is cached.
    Found fetch(int id, const std::stop_token& stop);
    /// Returns only schemas that were fetched before, so it never blocks.
    [[nodiscard]] Found known(int id) const;
    /// Blocks.
    [[nodiscard]] Result<int> latestId(const QString& subject, const std::stop_token& stop) const;
    /// Blocks.
    [[nodiscard]] Result<> check(const std::stop_token& stop) const;
    /// Clears the cached failures, so that those ids are fetched again.
    void forgetFailures();

private:
    [[nodiscard]] std::optional<Found> cached(int id) const;
    [[nodiscard]] Result<Json> get(const QString& path, const QString& what, const std::stop_token& stop) const;
    Result<> addReferences(const Json& reply, Schema::Source& source, QStringList& seen,
                           const std::stop_token& stop) const;

    QUrl m_url;
    Access m_access;
    /// Held during a request, so that workers do not all ask for the same id.
    std::mutex m_fetching;
    mutable std::shared_mutex m_mutex;
    std::map<int, Found> m_schemas;
    int m_failures = 0;
    /// The error for every uncached id, once the registry has been unreachable or too many ids have failed.
    std::optional<Error> m_givenUp;
};

} // namespace topicscope
