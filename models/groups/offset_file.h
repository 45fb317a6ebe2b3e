#pragma once

#include "models/groups/offset_reset.h"

/// The CSV of `kafka-consumer-groups.sh --export`: topic, partition and offset, after the group if there are several.
namespace topicscope {

/// By group. Rows without a group are under the empty name.
using OffsetFile = QMap<QString, std::map<TopicPartition, std::int64_t>>;

Result<OffsetFile> readOffsetFile(const QString& path);
/// Leaves the group out if it is empty.
QString offsetFileRow(const QString& group, const TopicPartition& place, std::int64_t offset);

} // namespace topicscope
