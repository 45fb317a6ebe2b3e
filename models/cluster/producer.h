#pragma once

#include "models/base/error.h"
#include "models/cluster/latency_histogram.h"
#include "models/cluster/record.h"

#include <QMap>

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
    /// Of one record. The broker has a limit of its own.
    int recordBytes = 1 << 20;
    /// For a back end that hands a whole batch to the consumer of its first key.
    bool keepKeysApart = false;

    bool operator==(const ProducerSettings&) const = default;
};

struct OutgoingRecord {
    Key key;
    Bytes value;
    std::optional<int> partition;
    std::span<const HeaderView> headers;
    /// The time of sending if absent.
    std::optional<std::int64_t> timestamp;
    std::int64_t eventTime = noTimestamp;
};

struct FailedDeliveries {
    Error error;
    std::int64_t count = 0;
};

struct ProducerReport {
    std::int64_t delivered = 0;
    /// Of the record that was delivered last.
    std::int64_t lastOffset = -1;
    MessageId lastId;
    /// Those that were delivered.
    std::int64_t batches = 0;
    /// Produce requests, retries included.
    std::int64_t requests = 0;
    /// The most that were open at once.
    int connections = 0;
    /// From handing a record over to its acknowledgement.
    LatencyHistogram latency;
    /// By the error's summary.
    QMap<QString, FailedDeliveries> failures;

    [[nodiscard]] std::int64_t failed() const;
    void addFailures(const Error& error, std::int64_t count);
    void merge(const ProducerReport& other);
};

/// Writes to one topic. Any number of threads may share it.
class Producer {
public:
    virtual ~Producer() = default;

    /// Copies the record into a queue, waiting while that is full. Returns false if stopped before it was taken.
    virtual bool send(const OutgoingRecord& record, const std::stop_token& stop) = 0;
    /// Returns once every record is delivered or failed. A stop discards those still queued.
    virtual void finish(std::stop_token stop) = 0;
    [[nodiscard]] virtual ProducerReport report() const = 0;
    /// After `finish`. Waits a moment for the last counts of requests and connections.
    virtual ProducerReport finalReport() = 0;
};

} // namespace topicscope
