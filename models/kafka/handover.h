#pragma once

#include "models/cluster/configs.h"
#include "models/cluster/metadata.h"
#include "models/kafka/wire_producer.h"

#include <future>

namespace topicscope::kafka {

/// What connecting to a distant cluster has read or begun to read for the command that follows. Each part can be taken
/// once. It is filled before the cluster is handed out, and thread-safe from then on.
class Handover {
public:
    /// Begins to ask what sending to the topic will need. Does not block.
    void prepareSending(const wire::SharedWire& wire, const QString& topic);
    void keepMetadata(const Metadata& metadata);

    /// Only for a read that follows at once, sooner than any change could have made a round trip.
    std::optional<Metadata> takeMetadata();
    /// Both block until the answer is there.
    std::optional<std::vector<Result<Configs>>> takeConfigs(const QStringList& topics);
    std::optional<SendingStart> takeSendingStart(const QString& topic);

private:
    std::mutex m_mutex;
    std::optional<Metadata> m_metadata;
    Clock::time_point m_keptAt;
    QString m_topic;
    std::future<std::vector<Result<Configs>>> m_configs;
    std::future<SendingStart> m_sendingStart;
};

} // namespace topicscope::kafka
