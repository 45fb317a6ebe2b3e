#pragma once

#include "models/cluster/configs.h"

#include <librdkafka/rdkafka.h>

namespace topicscope::kafka {

/// librdkafka numbers the sources as the protocol does, so this serves both clients.
inline ConfigEntry::Source configSourceOf(int code)
{
    switch (code) {
    case RD_KAFKA_CONFIG_SOURCE_DYNAMIC_TOPIC_CONFIG:
        return ConfigEntry::Source::Topic;
    case RD_KAFKA_CONFIG_SOURCE_DEFAULT_CONFIG:
        return ConfigEntry::Source::Default;
    default:
        return ConfigEntry::Source::Broker;
    }
}

} // namespace topicscope::kafka
