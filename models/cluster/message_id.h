#pragma once

#include <QString>

#include <cstdint>
#include <optional>

namespace topicscope {

/// A record's position in Pulsar, whose log is a chain of ledgers. Each entry of a ledger may hold a batch.
struct MessageId {
    /// Negative for a record that has no id.
    std::int64_t ledger = -1;
    std::int64_t entry = -1;
    /// Negative in a topic that is not partitioned.
    int partition = -1;
    /// Negative outside a batch.
    int batchIndex = -1;

    [[nodiscard]] bool valid() const { return ledger >= 0; }
    /// Formats the id as Pulsar's Java client does, so that it can be found in that client's logs.
    [[nodiscard]] QString text() const;
    /// Parses `ledger:entry`, optionally followed by the partition and the batch index.
    static std::optional<MessageId> parse(const QString& text);
    bool operator==(const MessageId&) const = default;
};

} // namespace topicscope
