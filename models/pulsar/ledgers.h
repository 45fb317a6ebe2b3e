#pragma once

#include "models/pulsar/statistics.h"

namespace topicscope::pulsar {

/// One partition's ledgers. An offset numbers their entries, from the oldest that the connection has seen.
struct Log {
    struct Ledger {
        std::int64_t id = 0;
        std::int64_t first = 0;
        std::int64_t entries = 0;
    };

    /// Oldest first.
    std::vector<Ledger> ledgers;
    std::int64_t storedBytes = 0;
    /// Since the partition was loaded.
    std::int64_t entriesAdded = 0;
    /// By subscription: everything up to this entry is acknowledged.
    QHash<QString, MessageId> acknowledged;
    /// And so many entries after it.
    QHash<QString, std::int64_t> acknowledgedAhead;
    bool compactedApart = false;

    /// `earlier` is the same partition's last log, whose numbers are kept.
    static Log of(const QJsonObject& internalStats, const Log& earlier);
    [[nodiscard]] std::int64_t start() const { return ledgers.empty() ? 0 : ledgers.front().first; }
    [[nodiscard]] std::int64_t end() const
    {
        return ledgers.empty() ? 0 : ledgers.back().first + ledgers.back().entries;
    }
    /// Of the entry, or else of the next one that exists, or else the end.
    [[nodiscard]] std::int64_t seek(const MessageId& id) const;
    /// Of an entry that exists, and may be newer than this log. Absent if its ledger is not known.
    [[nodiscard]] std::optional<std::int64_t> offsetOf(const MessageId& id) const;
    /// Whether the entry is stored, or would be the next of its ledger.
    [[nodiscard]] bool holds(const MessageId& id) const;
    /// For an offset from the start to before the end.
    [[nodiscard]] MessageId idAt(std::int64_t offset) const;
};

/// Reads logs, and keeps their offsets steady while retention removes ledgers. Thread-safe.
class Ledgers {
public:
    explicit Ledgers(AdminClient& admin) : m_admin(admin) {}

    /// One for each of the topic's listed partitions, by its id.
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

/// The topic that holds the partition: itself, unless it is partitioned.
QString holderOf(const Topic& topic, int partition);

} // namespace topicscope::pulsar
