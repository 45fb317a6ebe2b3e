#pragma once

#include "models/kafka/wire/client.h"

#include <QHash>

namespace topicscope::kafka::wire {

/// Where to send a partition's requests.
struct Route {
    Endpoint leader;
    int leaderId = -1;
    int leaderEpoch = -1;
    /// Zero if the cluster has no topic ids.
    Uuid topicId{};
};

/// The leaders of some topics' partitions, as last read. For one thread at a time.
class Routes {
public:
    explicit Routes(SharedWire client) : m_client(std::move(client)) {}

    [[nodiscard]] bool knows(const QString& topic) const { return m_topics.contains(topic); }
    /// Reads these topics anew. If that fails, the routes stay as they were. Blocks.
    Result<> refresh(const QStringList& topics, const std::stop_token& stop);
    [[nodiscard]] Result<Route> find(const QString& topic, int partition) const;

private:
    SharedWire m_client;
    QHash<QString, Result<std::map<int, Result<Route>>>> m_topics;
};

} // namespace topicscope::kafka::wire
