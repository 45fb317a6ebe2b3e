#pragma once

#include "models/rates/broker_history.h"
#include "models/rates/storage_meter.h"
#include "models/workspace/rate_poller.h"
#include "models/workspace/read_cost.h"

namespace topicscope {

/// Keeps the sizes on disk, and all that is in bytes a second. Where the brokers count bytes themselves, it takes their
/// counters from the rate poller and sends no request.
class StoragePoller : public Poller {
    Q_OBJECT

public:
    /// Both pollers must outlive this one.
    StoragePoller(GatedCluster cluster, const MetadataPoller& metadata, const RatePoller& rates);

    /// Keeps polling without a viewer, but slowly.
    void pollInBackground();

    /// Empty until the first read. A worker may keep this pointer, and that of the byte rates.
    [[nodiscard]] const std::shared_ptr<const Storage>& storage() const { return m_storage; }
    [[nodiscard]] bool everRead() const { return age().readAt != Clock::time_point(); }
    /// The counterpart in bytes of `RateHistory::current`.
    [[nodiscard]] const std::shared_ptr<const Frame>& byteRates() const;
    /// Over the last minute, which is steady enough to plan by.
    [[nodiscard]] Frame steadyByteRates() const { return m_recordSizes.inBytes(m_rates.history().meanOver(60'000)); }
    [[nodiscard]] RateSeries byteSeries(const QString& topic) const;
    /// Estimates from the present sizes of the records, for rates that were not polled.
    [[nodiscard]] RateSeries inBytes(const QString& topic, RateSeries series) const;
    [[nodiscard]] const BrokerHistory& brokerHistory() const { return m_brokerHistory; }
    /// The mean size of the records of these topics, weighted by their present rates.
    [[nodiscard]] double recordSize(const QSet<QString>& topics) const;

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override;
    [[nodiscard]] bool wanted() const override { return m_always || viewed(); }

private:
    void takeCounters();
    void receive(std::shared_ptr<const Storage> storage);
    void followRates();

    GatedCluster m_cluster;
    const MetadataPoller& m_metadata;
    const RatePoller& m_rates;
    bool m_always = false;
    /// Shared with the worker, which may outlast this poller.
    std::shared_ptr<StorageMeter> m_meter = std::make_shared<StorageMeter>();
    std::shared_ptr<const Storage> m_storage = std::make_shared<Storage>();
    RecordSizeHistory m_recordSizes;
    /// Null until somebody asks, after each change.
    mutable std::shared_ptr<const Frame> m_byteRates;
    BrokerHistory m_brokerHistory;
    /// The larger the cluster, the longer the pause between reads.
    ReadCost m_cost;
};

} // namespace topicscope
