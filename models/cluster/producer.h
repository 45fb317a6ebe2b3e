#pragma once

#include "models/base/error.h"
#include "models/cluster/latency_histogram.h"
#include "models/cluster/record.h"

#include <QMap>
#include <QStringList>

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string_view>

namespace topicscope {

struct ProducerSettings {
    int batchBytes = 1'000'000;
    int batchRecords = 10'000;
    int lingerMs = 5;
    /// 0, 1, or -1 for all in-sync replicas.
    int acks = -1;
    QString compression = "none";
    bool idempotence = false;
    /// The client library's own partitioner, for records that name no partition.
    QString partitioner;
    /// Whether to count requests and connections, which costs a little.
    bool measure = false;
    /// The maximum size of one record. The broker has its own limit too.
    int recordBytes = 1 << 20;
    /// Keeps different keys out of one batch, for a back end that delivers a whole batch to the consumer of its first
    /// key.
    bool keepKeysApart = false;
    /// How long a record may wait for its acknowledgement, after lingering.
    int deliveryTimeoutMs = 15'000;
    /// Whether to go on without idempotence if the cluster refuses it.
    bool idempotenceOptional = false;
    /// Whether records will come as fast as they can be sent, each with its partition.
    bool bulk = false;

    bool operator==(const ProducerSettings&) const = default;
};

/// For the user's own records. `mostBytes` is the topic's limit on a batch, which is at least this high by default.
ProducerSettings sendingSettings(int mostBytes = 1'000'000);

struct OutgoingRecord {
    Key key;
    Bytes value;
    std::optional<int> partition;
    std::span<const HeaderView> headers;
    /// If absent, the time of sending is used.
    std::optional<std::int64_t> timestamp;
    std::int64_t eventTime = noTimestamp;
    /// The sender's own number for the record, by which the report names it if it fails. Negative for none.
    std::int64_t number = -1;
};

struct FailedDeliveries {
    Error error;
    std::int64_t count = 0;
    /// Of the records that have one.
    QList<std::int64_t> numbers;
};

struct ProducerReport {
    std::int64_t delivered = 0;
    /// The offset and the id of the last record delivered.
    std::int64_t lastOffset = -1;
    MessageId lastId;
    /// The number of batches delivered.
    std::int64_t batches = 0;
    /// Produce requests, retries included.
    std::int64_t requests = 0;
    /// The most connections that were open at once.
    int connections = 0;
    /// The time from sending each record to its acknowledgement.
    LatencyHistogram latency;
    /// Keyed by the error's summary.
    QMap<QString, FailedDeliveries> failures;
    /// Where the producer departed from its settings.
    QStringList notes;

    /// The records that were not acknowledged.
    [[nodiscard]] std::int64_t failed() const;
    /// How many of the failed records the broker may have stored all the same.
    [[nodiscard]] std::int64_t unknown() const;
    /// Such as "3 failed, 5 unknown", which counts each record once.
    [[nodiscard]] QString failureText() const;
    void addFailures(const Error& error, std::int64_t count);
    void addFailure(const Error& error, std::int64_t number);
    void merge(const ProducerReport& other);
};

/// Writes to one topic. Thread-safe.
class Producer {
public:
    virtual ~Producer() = default;

    /// Copies the record into a queue, waiting while the queue is full. Returns false if stopped before the record was
    /// queued.
    virtual bool send(const OutgoingRecord& record, const std::stop_token& stop) = 0;
    /// Returns once every record is delivered or has failed. A stop discards the records still queued.
    virtual void finish(std::stop_token stop) = 0;
    [[nodiscard]] virtual ProducerReport report() const = 0;
    /// Call after `finish`. Waits briefly for the final counts of requests and connections.
    virtual ProducerReport finalReport() = 0;
};

} // namespace topicscope
