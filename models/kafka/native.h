#pragma once

#include "models/base/error.h"
#include "models/base/owned.h"
#include "models/net/credentials.h"

#include <QMap>

#include <librdkafka/rdkafka.h>

#include <memory>
#include <span>

/// Ownership of librdkafka's objects, and the one place where its clients are made.
namespace topicscope::kafka {

/// What a client's threads call back into.
struct ClientContext;

/// Keeps the context alive for as long as the client's threads may use it.
struct ClientDeleter {
    std::shared_ptr<ClientContext> context;

    void operator()(rd_kafka_t* client) const;
};

/// Destroying a client blocks until all of its queues, topics and events are destroyed, so declare the client before
/// them.
using Client = std::unique_ptr<rd_kafka_t, ClientDeleter>;
using SharedClient = std::shared_ptr<rd_kafka_t>;
using Event = Owned<rd_kafka_event_t, rd_kafka_event_destroy>;
using Queue = Owned<rd_kafka_queue_t, rd_kafka_queue_destroy>;
using Options = Owned<rd_kafka_AdminOptions_t, rd_kafka_AdminOptions_destroy>;
using PartitionList = Owned<rd_kafka_topic_partition_list_t, rd_kafka_topic_partition_list_destroy>;
using TopicHandle = Owned<rd_kafka_topic_t, rd_kafka_topic_destroy>;

/// Turns one of librdkafka's "array and count" accessors into a range.
template <class Owner, class Accessor>
auto items(Owner owner, Accessor accessor)
{
    size_t count = 0;
    auto* first = accessor(owner, &count);
    return std::span(first, count);
}

using Properties = QMap<QString, QString>;

/// What a client is made from.
struct ClientSettings {
    Properties properties;
    /// The route, and those parts of the login that are no properties: tokens and keytabs.
    Access access;
};

/// `events` are the RD_KAFKA_EVENT_* flags to deliver on the client's main queue.
Result<Client> createClient(rd_kafka_type_t type, const ClientSettings& settings, int events = 0);

} // namespace topicscope::kafka
