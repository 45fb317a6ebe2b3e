#pragma once

#include "models/pulsar/statistics.h"

namespace topicscope::pulsar {

/// One partition's ledgers. Offsets number the entries, starting from the oldest entry that the connection has seen.
struct Log {
    struct Ledger {
        std::int64_t id = 0;
        std::int64_t first = 0;
        std::int64_t entries = 0;
    };

    /// Oldest first.
    std::vector<Ledger> ledgers;
    std::int64_t storedBytes = 0;
    /// Entries added since the broker loaded the partition.
    std::int64_t entriesAdded = 0;
    /// By subscription: everything up to this entry is acknowledged.
    QHash<QString, MessageId> acknowledged;
    /// By subscription: how many later entries are acknowledged too.
    QHash<QString, std::int64_t> acknowledgedAhead;
    bool compactedApart = false;

    /// `earlier` is the same partition's previous log, whose offsets are preserved.
    static Log of(const QJsonObject& internalStats, const Log& earlier);
    [[nodiscard]] std::int64_t start() const { return ledgers.empty() ? 0 : ledgers.front().first; }
    [[nodiscard]] std::int64_t end() const
    {
        return ledgers.empty() ? 0 : ledgers.back().first + ledgers.back().entries;
    }
    /// `written` is the broker's count of records since it loaded the partition.
    [[nodiscard]] double recordsPerEntry(std::int64_t written) const
    {
        return entriesAdded > 0 ? std::max(1.0 * written / entriesAdded, 1.0) : 1;
    }
    /// Returns the entry's offset. If the entry does not exist, returns the offset of the next entry, or else the end.
    [[nodiscard]] std::int64_t seek(const MessageId& id) const;
    /// Returns the offset of an existing entry, which may be newer than this log. Absent if the entry's ledger is
    /// unknown.
    [[nodiscard]] std::optional<std::int64_t> offsetOf(const MessageId& id) const;
    /// Whether the entry is stored, or would be the next of its ledger.
    [[nodiscard]] bool holds(const MessageId& id) const;
    /// Returns the id at an offset, which must be in [start(), end()).
    [[nodiscard]] MessageId idAt(std::int64_t offset) const;
};

/// Reads logs, and keeps their offsets stable while retention removes ledgers. Thread-safe.
class Ledgers {
public:
    explicit Ledgers(AdminClient& admin) : m_admin(admin) {}

    /// Returns a log for each partition in `topic.partitions`, by partition id.
    std::map<int, Result<Log>> read(const Topic& topic, const std::stop_token& stop);
    Result<Log> read(const Topic& topic, int partition, const std::stop_token& stop);

    /// The ledgers that a partition had when it was last read.
    [[nodiscard]] Log known(const QString& name) const;

private:
    Log assignOffsets(const QString& name, const QJsonObject& internalStats);

    AdminClient& m_admin;
    mutable std::mutex m_mutex;
    QHash<QString, Log> m_known;
};

/// Returns the name of the Pulsar topic that holds the partition. For a non-partitioned topic, that is the topic's own
/// name.
QString holderOf(const Topic& topic, int partition);

} // namespace topicscope::pulsar
