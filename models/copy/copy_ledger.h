#pragma once

#include "models/cluster/producer.h"
#include "models/copy/copy_progress.h"

namespace topicscope {

/// The records that a copy has handed to its producers since their outcomes were last entered into its progress.
class CopyLedger {
public:
    /// Where a record stands in a partition's progress.
    struct Claim {
        PartitionProgress* partition = nullptr;
        LogMark mark;
        /// Its index in `owed`, or the size of that for an untried record.
        size_t span = 0;

        [[nodiscard]] bool isUntried() const { return span == partition->owed.size(); }
    };

    /// Absent if the record has been delivered already, or lies past the copy's end.
    static std::optional<Claim> claim(PartitionProgress& partition, const LogMark& mark);

    /// The number for the producer's report of the next record.
    [[nodiscard]] std::int64_t nextNumber() const { return m_firstNumber + std::ssize(m_entries); }
    /// `target` tells the destination's topics and partitions apart.
    void add(const Claim& claim, std::int64_t target) { m_entries.push_back({claim, target}); }
    [[nodiscard]] size_t size() const { return m_entries.size(); }

    /// Call once the producers have finished. A record is owed if it failed. To keep the order, so is every later one
    /// from its partition to the same target, even if that was delivered.
    void settle(const std::vector<ProducerReport>& reports, const std::vector<PartitionProgress*>& readToEnd);

private:
    struct Entry {
        Claim claim;
        std::int64_t target = 0;
    };

    std::vector<Entry> m_entries;
    std::int64_t m_firstNumber = 0;
};

} // namespace topicscope
