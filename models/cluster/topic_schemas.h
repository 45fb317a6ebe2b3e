#pragma once

#include "models/base/error.h"

#include <QMap>

#include <stop_token>
#include <string>
#include <vector>

namespace topicscope {

/// One version of a schema that the brokers keep for a topic, in Pulsar's terms.
struct TopicSchema {
    std::int64_t version = 0;
    /// Such as AVRO, KEY_VALUE or INT32.
    QString type;
    std::string definition;
    QMap<QString, QString> properties;
};

/// For a cluster whose brokers keep each topic's schema.
class TopicSchemas {
public:
    virtual ~TopicSchemas() = default;

    /// Oldest first. Empty if the topic has no schema.
    virtual Result<std::vector<TopicSchema>> readSchemas(const QString& topic, std::stop_token stop) = 0;
};

} // namespace topicscope
