#pragma once

#include "models/base/clock.h"
#include "models/formats/subjects.h"

#include <map>
#include <mutex>
#include <shared_mutex>

namespace topicscope {

namespace limits {
/// How many unknown ids end the lookups for one topic's keys or values. Otherwise every value that only looks like a
/// schema id would cost a request.
constexpr int unknownSchemaIds = 200;
} // namespace limits

/// Finds the schemas that records name, and keeps them. Thread-safe.
class SchemaRegistry {
public:
    using Found = Result<SharedSchema>;

    /// Makes no request.
    explicit SchemaRegistry(QList<QUrl> addresses, Access access = {})
        : m_client(std::move(addresses), std::move(access))
    {
    }

    [[nodiscard]] const RegistryClient& client() const { return m_client; }
    /// An id is unique only within a context, which the registry tells from the subject. Blocks unless the result is
    /// kept.
    Found fetch(const QString& subject, const SchemaId& id, const std::stop_token& stop);
    /// Returns only what was fetched before, so it never blocks.
    [[nodiscard]] Found known(const QString& subject, const SchemaId& id) const;
    /// Clears the failures, so that those ids are fetched again.
    void forgetFailures();

private:
    struct Entry {
        Found found;
        /// When a failure that may pass is worth another request.
        Clock::time_point retryAt = Clock::time_point::max();
    };

    struct Lookups {
        std::map<SchemaId, Entry> entries;
        int failures = 0;
    };

    [[nodiscard]] std::optional<Entry> kept(const QString& subject, const SchemaId& id) const;
    [[nodiscard]] Found request(const QString& subject, const SchemaId& id, const std::stop_token& stop) const;

    RegistryClient m_client;
    /// Held during a request, so that workers do not all ask for the same id.
    std::mutex m_fetching;
    mutable std::shared_mutex m_mutex;
    std::map<QString, Lookups> m_subjects;
    /// The answer for every new id, for a while after the registry could not be reached or kept failing.
    std::optional<Entry> m_outage;
    int m_failuresInARow = 0;
};

} // namespace topicscope
