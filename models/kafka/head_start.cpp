#include "models/kafka/head_start.h"

namespace topicscope::kafka {

HeadStart::HeadStart(ClientSettings connection, QString topic) : m_topic(std::move(topic))
{
    // Otherwise librdkafka would connect to a leader only once it has a record for it.
    connection.properties.insert("enable.sparse.connections", "false");
    m_client = std::async(std::launch::async, startProducerClient, std::move(connection), m_topic, sendingSettings());
}

void HeadStart::beginAsking(const wire::SharedWire& wire)
{
    m_idempotence = std::async(std::launch::async, [wire] { return askForIdempotence(*wire, {}); });
}

std::unique_ptr<Producer> HeadStart::take(const QString& topic, const ProducerSettings& settings)
{
    if (m_taken.exchange(true)) {
        return nullptr;
    }
    auto client = m_client.get();
    const bool fits = client && topic == m_topic && settings == sendingSettings();
    return fits && m_idempotence.valid() && m_idempotence.get() == Idempotence::Granted
               ? producerOn(std::move(*client), settings)
               : nullptr;
}

} // namespace topicscope::kafka
