#include "tests/support/record_cluster.h"

namespace topicscope::test {

class RecordCluster::ContentReader : public RecordReader {
public:
    ContentReader(RecordCluster& cluster, std::unique_ptr<RecordReader> offsets)
        : m_cluster(cluster), m_offsets(std::move(offsets))
    {
    }

    void read(const std::vector<OffsetRange>& ranges, const ReadListener& listener,
              const std::stop_token& stop) override
    {
        ReadListener filling = listener;
        filling.record = [&](size_t range, RecordView record) {
            std::unique_lock lock(m_cluster.m_contentMutex);
            const Draft draft = m_cluster.m_contents.at({ranges[range].topic, record.partition}).at(record.offset);
            lock.unlock();
            const std::vector<HeaderView> headers = viewsOf(draft.headers);
            record.key = draft.key;
            record.value = draft.value;
            record.headers = headers;
            ++m_cluster.m_recordsRead;
            return listener.record(range, record);
        };
        m_offsets->read(ranges, filling, stop);
    }

private:
    RecordCluster& m_cluster;
    std::unique_ptr<RecordReader> m_offsets;
};

class RecordCluster::ContentSender : public Producer {
public:
    ContentSender(RecordCluster& cluster, QString topic) : m_cluster(cluster), m_topic(std::move(topic)) {}

    bool send(const OutgoingRecord& record, const std::stop_token& /*stop*/) override
    {
        const Record copy = Record::copyOf({}, {.key = record.key, .value = record.value, .headers = record.headers});
        const Draft draft{copy.key, copy.value, copy.headers, record.timestamp.value_or(Clock::epochMs()),
                          record.partition};
        const Fate fate = m_cluster.fate(draft);
        if (fate == Fate::Stored || fate == Fate::StoredUnanswered) {
            m_cluster.store(m_topic, draft);
        }
        if (fate == Fate::Stored) {
            ++m_report.delivered;
        } else {
            m_report.addFailure(fate == Fate::Refused ? Error{ErrorKind::NotAuthorized, "Refused."}
                                                      : Error{ErrorKind::TimedOut, "No answer."},
                                record.number);
        }
        return true;
    }

    void finish(std::stop_token /*stop*/) override {}
    [[nodiscard]] ProducerReport report() const override { return m_report; }
    ProducerReport finalReport() override { return m_report; }

private:
    RecordCluster& m_cluster;
    QString m_topic;
    ProducerReport m_report;
};

void RecordCluster::fill(const QString& topic, int partitions, const std::vector<Draft>& drafts)
{
    addTopic(topic, partitions);
    for (const Draft& draft : drafts) {
        store(topic, draft);
    }
}

void RecordCluster::store(const QString& topic, const Draft& draft)
{
    const int partition = draft.partition.value_or(0);
    const std::scoped_lock lock(m_contentMutex);
    m_contents[{topic, partition}].push_back(draft);
    if (draft.timestamp) {
        appendStamped(topic, partition, {*draft.timestamp});
    } else {
        append(topic, partition, 1);
    }
}

std::vector<Draft> RecordCluster::recordsOf(const QString& topic, int partition) const
{
    const std::scoped_lock lock(m_contentMutex);
    const auto found = m_contents.find({topic, partition});
    return found == m_contents.end() ? std::vector<Draft>() : found->second;
}

Result<std::unique_ptr<RecordReader>> RecordCluster::committedReader()
{
    return MemoryCluster::committedReader().map([this](auto offsets) -> std::unique_ptr<RecordReader> {
        return std::make_unique<ContentReader>(*this, std::move(offsets));
    });
}

Result<std::unique_ptr<Producer>> RecordCluster::producer(const Permit& /*permit*/, const QString& topic,
                                                          const ProducerSettings& /*settings*/,
                                                          std::stop_token /*stop*/)
{
    return std::make_unique<ContentSender>(*this, topic);
}

} // namespace topicscope::test
