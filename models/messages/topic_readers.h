#pragma once

#include "models/cluster/cluster.h"
#include "models/formats/codec.h"
#include "models/messages/draft.h"

#include <array>
#include <set>

namespace topicscope {

/// The schema by which a topic's consumers read its keys or its values.
struct ExpectedSchema {
    /// The format that writes what the readers expect.
    FormatChoice format;
    /// Such as "Avro, under the subject orders-value".
    QString description;
    std::shared_ptr<const Codec> reader;
    std::shared_ptr<SchemaRegistry> registry;
    /// True for a schema that the brokers keep, as opposed to a registry.
    bool fromBrokers = false;

    /// Why the readers could not decode these bytes of the record. Empty if they could. Blocks.
    [[nodiscard]] QString objection(Bytes bytes, const RecordView& record, const std::stop_token& stop) const;
};

/// What a topic's consumers expect, as far as the registry or the brokers tell.
struct TopicReaders {
    std::optional<ExpectedSchema> key;
    std::optional<ExpectedSchema> value;
    /// What a sender should know, such as that the registry could not be asked.
    QStringList notes;

    /// Blocks.
    static TopicReaders find(Cluster& cluster, const QString& topic, const std::shared_ptr<SchemaRegistry>& registry,
                             const std::stop_token& stop);
    /// A sentence on why the readers could not decode the record. Empty if they could. Blocks.
    [[nodiscard]] QString objection(const Draft& draft, const std::stop_token& stop) const;
};

/// The ids of the schemas that the topic's newest records name, for keys and for values. Blocks for a few seconds at
/// most.
Result<std::array<std::set<SchemaId>, 2>> recentSchemaIds(Cluster& cluster, const QString& topic, int records,
                                                          const std::shared_ptr<SchemaRegistry>& registry,
                                                          const std::stop_token& stop);

} // namespace topicscope
