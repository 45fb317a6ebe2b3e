#pragma once

#include "models/cluster/record.h"
#include "models/kafka/native.h"

#include <stop_token>
#include <vector>

namespace topicscope::kafka {

/// Reads through librdkafka's simple consumer, the one route that needs no group id and so causes no group traffic.
Result<> readRanges(Properties connection, const QString& topic, const std::vector<OffsetRange>& ranges,
                    const RecordVisitor& visit, const std::stop_token& stop);

} // namespace topicscope::kafka
