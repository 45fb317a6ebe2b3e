#pragma once

#include "models/formats/masks.h"
#include "models/lab/workload.h"

#include <unordered_map>

namespace topicscope {

struct SampledRecord {
    static constexpr int nullKey = -1;

    /// An index into the sample's keys.
    int key = nullKey;
    int partition = 0;
    std::int64_t timeMs = noTimestamp;
    size_t bytes = 0;
    /// How many of the topic's records this one stands for.
    double weight = 1;
    /// An index into the sample's batches. Negative if the reader does not see batches.
    int batch = -1;
    /// Null unless the request asked for contents.
    SharedContent content;
};

/// A Kafka batch of which at least one record was sampled.
struct SampledBatch {
    BatchHeader header;
    int partition = 0;
    /// How many of its records were sampled, and the bytes that they take in a batch without compression.
    int sampledRecords = 0;
    std::int64_t sampledBytes = 0;
};

/// Some of a topic's records.
struct TopicSample {
    QString topic;
    int partitions = 0;
    /// The distinct keys.
    std::vector<std::string> keys;
    std::vector<SampledRecord> records;
    std::vector<SampledBatch> batches;
    /// The start of the sampled time range. Absent for the whole log.
    std::optional<std::int64_t> fromMs;
    /// Absent if the sample reaches to the end.
    std::optional<std::int64_t> untilMs;
    /// Whether every record in the time range was read.
    bool complete = true;
    /// Partitions whose traffic is unknown, in order.
    std::vector<int> unread;
    /// Reasons why the sample may not be representative.
    QStringList caveats;
    /// If set, sentences give each key a number in place of its text.
    bool keysMasked = false;
    Masks masks;

    /// How many records the sample stands for.
    [[nodiscard]] double traffic() const;
    /// Such as "since 14:05".
    [[nodiscard]] QString stretch() const;
    /// How sentences name the key with that index.
    [[nodiscard]] QString keyLabel(qsizetype key) const;
    /// Such as "All 3,000 records of the whole log".
    [[nodiscard]] QString extent() const;
    /// Makes the records the workload's, oldest first, each repeated in proportion to its traffic.
    void fill(Workload& workload) const;
};

/// If the keys are Kafka Streams' windowed keys, returns the sample without the windows, since Streams places a record
/// by the key alone. Otherwise returns the sample as it is.
TopicSample withoutWindows(TopicSample sample);

class SampleBuilder {
public:
    SampleBuilder(const QString& topic, int partitions) : m_sample{topic, partitions} {}

    void add(Key key, int partition, std::int64_t timeMs, size_t bytes = 0);
    [[nodiscard]] TopicSample& sample() { return m_sample; }

private:
    TopicSample m_sample;
    std::unordered_map<std::string, int> m_indexes;
};

} // namespace topicscope
