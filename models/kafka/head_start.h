#pragma once

#include "models/cluster/configs.h"
#include "models/kafka/fallback_producer.h"

#include <future>
#include <thread>

namespace topicscope::kafka {

/// A producer's client that connects while the wire client does, and not only afterwards. It can send nothing until it
/// is taken, which needs a permit. Thread-safe.
class HeadStart {
public:
    HeadStart(ClientSettings connection, QString topic);

    /// Asks for idempotence and the topic's configs. Call once the wire client has read the metadata. Does not block.
    void beginAsking(const wire::SharedWire& wire);
    /// Nothing unless these are the one topic, and this is the first call. Blocks.
    std::optional<std::vector<Result<Configs>>> takeConfigs(const QStringList& topics);
    /// Null unless the client fits, the cluster has granted idempotence, and this is the first call. Blocks.
    std::unique_ptr<Producer> take(const QString& topic, const ProducerSettings& settings);

private:
    const QString m_topic;
    Result<ProducerClient> m_client = cancelled();
    std::future<Idempotence> m_idempotence;
    std::future<std::vector<Result<Configs>>> m_configs;
    std::atomic<bool> m_configsTaken = false;
    std::atomic<bool> m_taken = false;
    std::jthread m_prompter;
};

} // namespace topicscope::kafka
