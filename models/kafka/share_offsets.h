#pragma once

#include "models/cluster/groups.h"
#include "models/kafka/wire/channel.h"

/// A share group has no commits. In each partition, the coordinator keeps the offset before which every record is
/// settled, and that start offset stands in for the commit.
namespace topicscope::kafka {

struct ShareOffsets {
    Commits starts;
    /// Empty before Kafka 4.2.
    std::map<TopicPartition, std::int64_t> lags;
};

/// Returns one result for each group, in the order given.
std::vector<Result<ShareOffsets>> readShareOffsets(wire::Channel& coordinator, const QStringList& groups,
                                                   const std::stop_token& stop);
Result<Commits> alterShareOffsets(wire::Channel& coordinator, const QString& group,
                                  const std::map<TopicPartition, std::int64_t>& offsets, const wire::Wait& wait);
/// Refuses to delete only some of a topic's offsets, which Kafka cannot do.
Result<Commits> deleteShareOffsets(wire::Channel& coordinator, const QString& group,
                                   const std::map<TopicPartition, std::int64_t>& offsets, const wire::Wait& wait);

} // namespace topicscope::kafka
