#pragma once

#include "models/messages/scanner.h"
#include "models/messages/sending.h"
#include "tests/support/brokers.h"

namespace topicscope::test {

constexpr const char* schemaFolder = SOURCE_DIR "/tests/oracles/serializers/";

/// What a real serializer wrote; tests/oracles/README.md has the format.
struct Serialized {
    QString file;
    QString message;
    Format format = Format::Avro;
    std::string bytes;
    std::string json;
};

QList<Serialized> serializedRecords();

/// Through our own producer, for records that kcat cannot write.
void put(const GatedCluster& cluster, const QString& topic, const std::vector<Draft>& drafts);
/// A topic with one replica, ready to use. Quicker than Kafka's own tool.
QString quickTopic(const GatedCluster& cluster, const QString& stem, int partitions,
                   const QMap<QString, QString>& configs = {});

struct Found {
    std::vector<Record> records;
    ScanStatus status;

    [[nodiscard]] QList<qint64> offsets() const;
    [[nodiscard]] QStringList values() const;
};

Found scanAll(Cluster& cluster, const ScanRequest& request);

/// Every part of every record, as kcat reads them, sorted.
QList<QByteArray> recordsByKcat(const Brokers& brokers, const QString& topic);
/// The same text, worked out from a draft.
QByteArray asKcatPrints(const Draft& draft);

} // namespace topicscope::test
