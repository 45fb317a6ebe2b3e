#pragma once

#include "models/messages/draft.h"
#include "tests/support/memory_cluster.h"

namespace topicscope::test {

/// A MemoryCluster whose records have content, for queries and copies.
class RecordCluster : public MemoryCluster {
public:
    enum class Fate { Stored, Refused, StoredUnanswered, LostUnanswered };

    /// Creates the topic, and adds each draft to its partition, or else to partition 0.
    void fill(const QString& topic, int partitions, const std::vector<Draft>& drafts);
    [[nodiscard]] std::vector<Draft> recordsOf(const QString& topic, int partition) const;
    /// How many records readers have been given.
    [[nodiscard]] std::int64_t recordsRead() const { return m_recordsRead; }

    /// Decides what becomes of each record that is sent.
    std::function<Fate(const Draft&)> fate = [](const Draft&) { return Fate::Stored; };

    Result<std::unique_ptr<RecordReader>> committedReader() override;
    Result<std::unique_ptr<Producer>> producer(const Permit& permit, const QString& topic,
                                               const ProducerSettings& settings, std::stop_token stop) override;

private:
    class ContentReader;
    class ContentSender;

    void store(const QString& topic, const Draft& draft);

    mutable std::mutex m_contentMutex;
    std::map<TopicPartition, std::vector<Draft>> m_contents;
    std::atomic<std::int64_t> m_recordsRead = 0;
};

} // namespace topicscope::test
