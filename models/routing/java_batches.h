#pragma once

#include "models/routing/spreaders.h"

#include <unordered_map>
#include <vector>

namespace topicscope::spread {

/// The open batches of one Java producer. When one batch is full or has lingered, the sender thread takes the open
/// batches of every partition that the same broker leads, however few records they hold.
class JavaBatches {
public:
    JavaBatches(const SenderContext& context, int defaultLingerMs);

    /// Lets the sender thread take what is due by then.
    void advanceTo(double timeMs);
    [[nodiscard]] bool hasRoom(int partition, int payloadBytes) const;
    /// Opens a batch if there is no room. Returns the bytes that the producer counts for the record.
    double append(int partition, int payloadBytes);
    /// Closes the partition's batch, if it has one, because a record did not fit.
    void closeAsFull(int partition);
    [[nodiscard]] double limit() const { return m_limit; }

private:
    struct Batch {
        double openedMs = 0;
        /// What a byte of a record counts for, by the producer's estimate when the batch was opened.
        double scale = 1;
        std::int64_t recordBytes = 0;
        int records = 0;
    };

    struct Broker {
        std::unordered_map<int, Batch> open;
        /// Partitions with a full batch. The sender takes one batch of a partition at a time.
        std::vector<int> backlogged;
        std::optional<double> dueMs;
    };

    Broker& leaderOf(int partition) { return m_brokers[partition % m_brokers.size()]; }
    [[nodiscard]] double dueTimeOf(const Batch& batch) const;
    void learnRatio(const Batch& batch);

    double m_limit;
    int m_lingerMs;
    std::function<double(std::int64_t)> m_compressionRatio;
    double m_estimatedRatio = 1;
    double m_nowMs = 0;
    std::vector<Broker> m_brokers;
};

} // namespace topicscope::spread
