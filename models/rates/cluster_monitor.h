#pragma once

#include "models/cluster/connection.h"
#include "models/cluster/task.h"
#include "models/rates/rate_history.h"

#include <QObject>

namespace topicscope {

struct MonitorOptions {
    std::chrono::milliseconds interval{1000};
    /// Which topics' offsets to poll; all if empty. Called on a worker thread.
    std::function<bool(const Topic&)> watches;
    /// Whether to poll less often while the brokers are slow.
    bool yields = false;
};

/// The live state of one connected cluster, for the GUI thread.
/// Metadata and offsets are polled by separate workers, so that a slow metadata reply never stalls the rates.
class ClusterMonitor : public QObject {
    Q_OBJECT

public:
    explicit ClusterMonitor(Connection connection, const MonitorOptions& options = {}, QObject* parent = nullptr);

    [[nodiscard]] const std::shared_ptr<Cluster>& cluster() const { return m_cluster; }
    [[nodiscard]] const Capabilities& capabilities() const { return m_capabilities; }
    /// Null without one.
    [[nodiscard]] const std::shared_ptr<SchemaRegistry>& registry() const { return m_registry; }
    [[nodiscard]] const Metadata& metadata() const { return *m_metadata; }
    /// For a worker, which may keep it.
    [[nodiscard]] const std::shared_ptr<const Metadata>& sharedMetadata() const { return m_metadata; }
    [[nodiscard]] const RateHistory& history() const { return m_history; }
    /// Empty unless the brokers count bytes.
    [[nodiscard]] const RateHistory& byteHistory() const { return m_byteHistory; }
    /// Has no frame before the first sweep.
    [[nodiscard]] const Sample& lastSample() const { return m_sample; }
    /// When a broker last answered.
    [[nodiscard]] Clock::time_point lastAnswer() const { return m_lastAnswer; }
    /// Why the metadata is stale, while it is.
    [[nodiscard]] const std::optional<Error>& outage() const { return m_outage; }

    [[nodiscard]] std::chrono::milliseconds chosenInterval() const;
    /// Longer than the chosen one while the brokers are slow.
    [[nodiscard]] std::chrono::milliseconds intervalInForce() const;
    void setInterval(std::chrono::milliseconds interval);
    /// Reads the metadata now rather than at its next turn.
    void refresh();

signals:
    void metadataChanged();
    /// The first sample has offsets but no rates yet.
    void sampled();
    void outageChanged();

private:
    struct Exchange;

    void receiveMetadata(const Result<std::shared_ptr<const Metadata>>& metadata);
    void receiveSample(Sample sample);

    std::shared_ptr<Cluster> m_cluster;
    Capabilities m_capabilities;
    std::shared_ptr<SchemaRegistry> m_registry;
    std::shared_ptr<const Metadata> m_metadata;
    std::shared_ptr<Exchange> m_exchange;
    RateHistory m_history;
    RateHistory m_byteHistory;
    Sample m_sample;
    Clock::time_point m_lastAnswer = Clock::now();
    std::optional<Error> m_outage;
    Task m_metadataPoll;
    Task m_offsetPoll;
};

} // namespace topicscope
