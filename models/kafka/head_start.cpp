#include "models/kafka/head_start.h"

#include "models/kafka/metadata_call.h"
#include "models/kafka/wire_configs.h"

namespace topicscope::kafka {

HeadStart::HeadStart(ClientSettings connection, QString topic) : m_topic(std::move(topic))
{
    // Otherwise librdkafka would connect to a leader only once it has a record for it.
    connection.properties.insert("enable.sparse.connections", "false");
    m_client = startProducerClient(std::move(connection), m_topic, sendingSettings());
    if (!m_client) {
        return;
    }
    // librdkafka asks for its producer id every half second, and whenever metadata comes. The first reply comes from
    // the bootstrap connection, which it then drops, and the second from a broker that it keeps.
    m_prompter = std::jthread([client = m_client->client, topic = m_topic](const std::stop_token& stop) {
        for (int reply = 0; reply < 2; ++reply) {
            std::ignore = requestMetadata(client, topic, std::chrono::seconds(2), stop);
        }
    });
}

void HeadStart::beginAsking(const wire::SharedWire& wire)
{
    m_idempotence = std::async(std::launch::async, [wire] { return askForIdempotence(*wire, {}); });
    m_configs = std::async(std::launch::async, [wire, topic = m_topic] { return describeConfigs(*wire, {topic}, {}); });
}

std::optional<std::vector<Result<Configs>>> HeadStart::takeConfigs(const QStringList& topics)
{
    const bool fits = topics == QStringList(m_topic) && !m_configsTaken.exchange(true) && m_configs.valid();
    return fits ? std::optional(m_configs.get()) : std::nullopt;
}

std::unique_ptr<Producer> HeadStart::take(const QString& topic, const ProducerSettings& settings)
{
    if (m_taken.exchange(true)) {
        return nullptr;
    }
    auto client = std::exchange(m_client, cancelled());
    const bool fits = client && topic == m_topic && settings == sendingSettings();
    return fits && m_idempotence.valid() && m_idempotence.get() == Idempotence::Granted
               ? producerOn(std::move(*client), settings)
               : nullptr;
}

} // namespace topicscope::kafka
