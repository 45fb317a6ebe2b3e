#pragma once

#include "models/cluster/topic_schemas.h"
#include "models/formats/framing.h"
#include "models/formats/schema.h"

#include <mutex>
#include <set>

namespace topicscope {

/// Reads and writes a key or a value by one version of a schema that Pulsar's brokers keep.
struct SchemaView {
    /// Such as "Avro".
    QString name;
    std::function<Result<Decoded>(std::string_view bytes)> decode;
    std::function<Result<std::string>(std::string_view text)> encode;
    std::string skeleton;
    /// Whether the text is JSON, as opposed to a bare string.
    bool json = true;
    Enumerations enumerations;
};

/// Null if the schema leaves that part to be read as any other bytes.
std::shared_ptr<const SchemaView> viewOf(const TopicSchema& schema, Part part);

/// The versions of one topic's own schema. Thread-safe.
class BrokerSchemas {
public:
    BrokerSchemas(std::shared_ptr<TopicSchemas> source, QString topic, Part part)
        : m_source(std::move(source)), m_topic(std::move(topic)), m_part(part)
    {
    }

    /// Reads the versions on first use, and again for a record of a version that is new. Blocks.
    void prepare(std::int64_t version, const std::stop_token& stop);
    /// Whether the topic has a schema for this part, or the record names one that could not be read.
    [[nodiscard]] bool applies(std::int64_t version) const;
    /// The view for a record. A record without a version gets the newest view that reads it, and so do no bytes.
    [[nodiscard]] Result<std::shared_ptr<const SchemaView>> viewFor(Bytes bytes, std::int64_t version) const;

private:
    std::shared_ptr<TopicSchemas> m_source;
    QString m_topic;
    Part m_part;
    /// Held during a request.
    std::mutex m_reading;
    mutable std::mutex m_mutex;
    std::map<std::int64_t, std::shared_ptr<const SchemaView>, std::greater<>> m_views;
    std::set<std::int64_t> m_asked;
    std::optional<Error> m_error;
};

} // namespace topicscope
