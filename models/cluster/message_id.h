#pragma once

#include <QString>

#include <cstdint>
#include <optional>

namespace topicscope {

/// A record's place, where the log is a chain of ledgers whose entries may each hold a batch.
struct MessageId {
    /// Negative for a record that has no id.
    std::int64_t ledger = -1;
    std::int64_t entry = -1;
    /// Negative in a topic that is not partitioned.
    int partition = -1;
    /// Negative outside a batch.
    int batchIndex = -1;

    [[nodiscard]] bool valid() const { return ledger >= 0; }
    /// As Pulsar's Java client logs it, so that the two can be matched.
    [[nodiscard]] QString text() const;
    /// `ledger:entry`, with or without the partition and the index.
    static std::optional<MessageId> parse(const QString& text);
    bool operator==(const MessageId&) const = default;
};

} // namespace topicscope
