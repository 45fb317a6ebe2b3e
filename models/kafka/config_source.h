#pragma once

#include "models/cluster/configs.h"

#include <librdkafka/rdkafka.h>

namespace topicscope::kafka {

/// librdkafka numbers the sources as the protocol does, so this serves both clients.
inline ConfigEntry::Source configSourceOf(int code)
{
    switch (code) {
    case RD_KAFKA_CONFIG_SOURCE_DYNAMIC_TOPIC_CONFIG:
        return ConfigEntry::Source::Own;
    case RD_KAFKA_CONFIG_SOURCE_DEFAULT_CONFIG:
        return ConfigEntry::Source::Default;
    default:
        return ConfigEntry::Source::Inherited;
    }
}

inline QString configOriginOf(int code)
{
    switch (code) {
    case RD_KAFKA_CONFIG_SOURCE_DYNAMIC_BROKER_CONFIG:
        return "this broker";
    case RD_KAFKA_CONFIG_SOURCE_DYNAMIC_DEFAULT_BROKER_CONFIG:
        return "all brokers";
    case RD_KAFKA_CONFIG_SOURCE_STATIC_BROKER_CONFIG:
        return "server.properties";
    default:
        return "default";
    }
}

} // namespace topicscope::kafka
