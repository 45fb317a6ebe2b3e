#pragma once

#include "models/cluster/producer.h"
#include "models/kafka/native.h"

namespace topicscope::kafka {

Result<std::unique_ptr<Producer>> createProducer(Properties connection, const QString& topic,
                                                 const ProducerSettings& settings);

} // namespace topicscope::kafka
