#include "models/formats/broker_schemas.h"

namespace topicscope {

void BrokerSchemas::prepare(std::int64_t version, const std::stop_token& stop)
{
    const std::scoped_lock alone(m_reading);
    // Only this function changes the members, so it may read them without the other lock.
    if (m_asked.contains(version) || m_views.contains(version) || (version < 0 && !m_asked.empty())) {
        return;
    }
    const auto schemas = m_source->readSchemas(m_topic, stop);
    decltype(m_views) views;
    for (const TopicSchema& schema : schemas.value_or(std::vector<TopicSchema>())) {
        views[schema.version] = viewOf(schema, m_part);
    }
    const std::scoped_lock lock(m_mutex);
    m_views.merge(views);
    m_error = firstError(schemas);
    if (!stop.stop_requested()) {
        m_asked.insert(version);
    }
}

bool BrokerSchemas::applies(std::int64_t version) const
{
    const std::scoped_lock lock(m_mutex);
    if (const auto found = version < 0 ? m_views.begin() : m_views.find(version); found != m_views.end()) {
        return found->second != nullptr;
    }
    return version >= 0 && m_part == Part::Value;
}

Result<std::shared_ptr<const SchemaView>> BrokerSchemas::viewFor(Bytes bytes, std::int64_t version) const
{
    std::unique_lock lock(m_mutex);
    std::vector<std::shared_ptr<const SchemaView>> candidates;
    for (const auto& [number, view] : m_views) {
        if (view && (version < 0 || number == version)) {
            candidates.push_back(view);
        }
    }
    if (candidates.empty()) {
        const QString missing = version < 0 ? "schema for it" : QString("schema version %1").arg(version);
        return m_error ? fail(m_error->kind, "The topic's schema cannot be read. " + m_error->summary, m_error->detail)
                       : fail(ErrorKind::NotFound, QString("The topic has no %1.").arg(missing));
    }
    lock.unlock();
    const auto reads = [&](const auto& view) {
        const auto decoded = view->decode(*bytes);
        return isWhole(decoded) && decoded->warning.isEmpty();
    };
    const auto found = bytes && candidates.size() > 1 ? std::ranges::find_if(candidates, reads) : candidates.begin();
    return found == candidates.end() ? candidates.front() : *found;
}

} // namespace topicscope
