#pragma once

#include "models/routing/spreaders.h"

#include <random>
#include <unordered_map>
#include <vector>

namespace topicscope::spread {

/// The open batches of one Java producer. When one batch is full or has lingered, the sender thread takes the open
/// batches of every partition that the same broker leads, however few records they hold.
class JavaBatches {
public:
    /// Clients before 3.3 move on as soon as a batch is full, and have no linger by default.
    enum class Generation { Current, Old };

    JavaBatches(const SenderContext& context, Generation generation);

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
        /// When the sender thread would come for it.
        double dueMs = 0;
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
        /// Until then the sender is still going round this broker's partitions, and may take a new batch too.
        double busyUntilMs = -1;
    };

    Broker& leaderOf(int partition) { return m_brokers[partition % m_brokers.size()]; }
    /// From 0 to 1.
    double nextChance();
    void drain(Broker& broker);
    /// Returns when the sender would come for a batch that is opened now.
    double nextDueTime(const Broker& broker, int partition);
    void learnRatio(const Batch& batch);

    double m_limit;
    int m_lingerMs;
    /// How often a full batch finds the sender still compressing.
    double m_busyShare;
    std::function<double(std::int64_t)> m_compressionRatio;
    double m_compressionMs;
    std::minstd_rand m_engine;
    int m_lastPartition = -1;
    double m_estimatedRatio = 1;
    double m_nowMs = 0;
    std::vector<Broker> m_brokers;
};

} // namespace topicscope::spread
