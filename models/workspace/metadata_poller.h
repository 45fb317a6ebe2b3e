#pragma once

#include "models/cluster/gated_cluster.h"
#include "models/workspace/poller.h"
#include "models/workspace/read_cost.h"

namespace topicscope {

/// Keeps the cluster's brokers, topics and leaders. It always polls, and is updated only when they change.
class MetadataPoller : public Poller {
    Q_OBJECT

public:
    MetadataPoller(GatedCluster cluster, Metadata initial);

    /// The last metadata that could be read. A worker may keep the pointer.
    [[nodiscard]] const std::shared_ptr<const Metadata>& metadata() const { return m_metadata; }
    /// When the metadata was last read without its latest change. No partition that the change added is older.
    [[nodiscard]] Clock::time_point unchangedUntil() const { return m_unchangedUntil; }
    /// Why the last read failed, if it did.
    [[nodiscard]] const std::optional<Error>& error() const { return m_error; }

    /// Reads now and once more soon, because a change takes a moment to reach every broker.
    void refreshAfterChange();
    /// Shortens the pause before the next read, for when a leader seems to have moved.
    void readSoon();

signals:
    /// After every read, whether it changed anything, or failed.
    void polled();

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override;
    [[nodiscard]] bool wanted() const override { return true; }
    [[nodiscard]] Clock::time_point nextDue() const override;

private:
    void receive(const Result<std::shared_ptr<const Metadata>>& read);

    GatedCluster m_cluster;
    std::shared_ptr<const Metadata> m_metadata;
    std::optional<Error> m_error;
    Clock::time_point m_lastGoodStart = Clock::now();
    Clock::time_point m_unchangedUntil = m_lastGoodStart;
    Clock::time_point m_finishedAt;
    /// The larger the cluster, the longer the pause between reads.
    ReadCost m_cost;
    /// How many of the next reads follow a short pause.
    int m_earlyReads = 0;
};

} // namespace topicscope
