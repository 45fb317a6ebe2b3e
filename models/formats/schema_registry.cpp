#include "models/formats/schema_registry.h"

namespace topicscope {

std::optional<SchemaRegistry::Entry> SchemaRegistry::kept(const QString& subject, const SchemaId& id) const
{
    const std::shared_lock lock(m_mutex);
    if (const auto lookups = m_subjects.find(subject); lookups != m_subjects.end()) {
        if (const auto found = lookups->second.entries.find(id); found != lookups->second.entries.end()) {
            return found->second;
        }
        if (lookups->second.failures >= limits::unknownSchemaIds) {
            return Entry{
                fail(ErrorKind::NotFound, QString("The registry lacks %1 schemas that these records refer to, so "
                                                  "no more schemas are looked up.")
                                              .arg(limits::unknownSchemaIds))};
        }
    }
    return m_outage;
}

SchemaRegistry::Found SchemaRegistry::known(const QString& subject, const SchemaId& id) const
{
    if (auto entry = kept(subject, id)) {
        return std::move(entry->found);
    }
    return fail(ErrorKind::NotFound, QString("Schema %1 has not been fetched.").arg(id.text()));
}

SchemaRegistry::Found SchemaRegistry::request(const QString& subject, const SchemaId& id,
                                              const std::stop_token& stop) const
{
    if (id.kind == SchemaId::Kind::ApicurioGlobal && m_client.isApicurio()) {
        const QString what = "schema " + id.text();
        // The same number in the compatible API is a content id, and may well be another schema.
        return m_client
            .call({QString("/../../registry/v2/ids/globalIds/%1?dereference=true").arg(id.number), what}, stop)
            .and_then([](const Json& json) {
                const std::string text = json.compact();
                return Schema::compile({guessSchemaType(text), text});
            });
    }
    return readSchemaById(m_client, id, subject, stop).and_then([&](SubjectVersion schema) {
        schema.subject = schema.subject.isEmpty() ? subject : schema.subject;
        // The schema itself exists, so the record must not pass for one that only looks as if it had an id.
        return sourceOf(m_client, schema, stop).and_then(Schema::compileRegistered).map_error([](Error error) {
            error.kind = error.kind == ErrorKind::NotFound ? ErrorKind::InvalidConfig : error.kind;
            return error;
        });
    });
}

SchemaRegistry::Found SchemaRegistry::fetch(const QString& subject, const SchemaId& id, const std::stop_token& stop)
{
    const auto current = [&] {
        auto entry = kept(subject, id);
        return entry && (entry->found || Clock::now() < entry->retryAt) ? entry : std::nullopt;
    };
    if (auto entry = current()) {
        return std::move(entry->found);
    }
    const std::scoped_lock alone(m_fetching);
    if (auto entry = current()) {
        return std::move(entry->found);
    }
    const auto started = Clock::now();
    Entry entry{request(subject, id, stop)};
    if (stop.stop_requested()) {
        return entry.found;
    }
    const std::optional<Error> error = firstError(entry.found);
    const bool unreachable =
        error && (error->isSilence() || error->kind == ErrorKind::Untrusted || error->kind == ErrorKind::WrongProtocol);
    const bool passing = unreachable || (error && error->temporary);
    if (passing) {
        // A read then spends no more than a fifth of its time waiting for this schema.
        entry.retryAt = Clock::now() + 4 * (Clock::now() - started) + std::chrono::seconds(1);
    }
    const std::unique_lock lock(m_mutex);
    Lookups& lookups = m_subjects[subject];
    const bool isNew = lookups.entries.insert_or_assign(id, entry).second;
    lookups.failures += error && isNew ? 1 : 0;
    m_failuresInARow = passing ? m_failuresInARow + 1 : 0;
    m_outage = unreachable || m_failuresInARow >= 3 ? std::optional(entry) : std::nullopt;
    return entry.found;
}

void SchemaRegistry::forgetFailures()
{
    const std::unique_lock lock(m_mutex);
    for (auto& [subject, lookups] : m_subjects) {
        std::erase_if(lookups.entries, [](const auto& entry) { return !entry.second.found; });
        lookups.failures = 0;
    }
    m_outage.reset();
}

} // namespace topicscope
