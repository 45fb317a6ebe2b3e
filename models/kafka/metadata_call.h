#pragma once

#include "models/kafka/admin_call.h"

#include <QHash>

#include <chrono>
#include <stop_token>

namespace topicscope::kafka {

using MetadataReply = Owned<const rd_kafka_metadata_t, rd_kafka_metadata_destroy>;

/// Asks for one topic's metadata, or for every topic's if the name is empty. Blocks, but returns at once on a stop.
Result<MetadataReply> requestMetadata(const Result<SharedClient>& client, const QString& topic,
                                      std::chrono::milliseconds timeout, const std::stop_token& stop);

/// The ids of those topics that exist and have one, by name.
Result<QHash<QString, QString>> requestTopicIds(const AdminCall& call, const QStringList& topics);

} // namespace topicscope::kafka
