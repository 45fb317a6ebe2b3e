#include "models/kafka/handover.h"

#include "models/kafka/wire_configs.h"

namespace topicscope::kafka {

void Handover::prepareSending(const wire::SharedWire& wire, const QString& topic)
{
    m_topic = topic;
    m_configs = std::async(std::launch::async, [wire, topic] { return describeConfigs(*wire, {topic}, {}); });
    m_sendingStart = std::async(std::launch::async, SendingStart::ask, wire, topic, std::stop_token());
}

void Handover::keepMetadata(const Metadata& metadata)
{
    m_metadata = metadata;
    m_keptAt = Clock::now();
}

std::optional<Metadata> Handover::takeMetadata()
{
    const std::scoped_lock lock(m_mutex);
    auto kept = std::exchange(m_metadata, std::nullopt);
    return Clock::now() - m_keptAt < wire::distantRoundTrip ? std::move(kept) : std::nullopt;
}

std::optional<std::vector<Result<Configs>>> Handover::takeConfigs(const QStringList& topics)
{
    const std::scoped_lock lock(m_mutex);
    return m_configs.valid() && topics == QStringList(m_topic) ? std::optional(m_configs.get()) : std::nullopt;
}

std::optional<SendingStart> Handover::takeSendingStart(const QString& topic)
{
    const std::scoped_lock lock(m_mutex);
    return m_sendingStart.valid() && topic == m_topic ? std::optional(m_sendingStart.get()) : std::nullopt;
}

} // namespace topicscope::kafka
