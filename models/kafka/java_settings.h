#pragma once

#include "models/kafka/native.h"

namespace topicscope::kafka {

/// Translates librdkafka's settings for a connection and its login into those of Kafka's Java client.
QMap<QString, QString> javaSettingsOf(const Properties& connection);

} // namespace topicscope::kafka
