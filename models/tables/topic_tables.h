#pragma once

#include "models/cluster/cluster.h"
#include "models/tables/column_choice.h"
#include "models/workspace/workspace.h"

namespace topicscope {

inline const QString storageTip = "The size of one copy of the data. Other replicas are not counted.";
inline const QString backlogTip =
    "Entries that the slowest subscription has yet to acknowledge. An entry may be a batch of messages.";

QString rateTip(const Dialect& dialect);
Tone toneOf(Health health);
/// Returns a symbol to put before the text, so that colour is not the only cue.
QString markOf(Health health);

struct TopicRow {
    QString name;
    bool internal = false;
    int partitions = 0;
    int replicationFactor = 0;
    /// The worst health among the topic's partitions, and how many partitions have that health.
    Health health = Health::Healthy;
    int affected = 0;
    QString error;
    Load load;
    /// Sums over the topic's partitions. Known only if the figure of every partition is.
    std::int64_t storedBytes = unknownOffset;
    std::int64_t backlog = unknownOffset;
    /// The age of the rates and the sums.
    Age age;
    /// Only `detailedTopicRows` fills in the rest.
    Load byteLoad;
    bool sizeEstimated = false;
    std::optional<Retention> retention;
    qint64 lastWriteMs = -1;

    [[nodiscard]] const QString& key() const { return name; }
};

Cell healthCell(const TopicRow& row);
/// The topic's total rate at each sample of the last minute.
QList<float> recentRates(const RateHistory& history, const QString& topic);

std::vector<TopicRow> topicRows(const Metadata& metadata, const RatePoller& rates);
std::vector<TopicRow> detailedTopicRows(Workspace& workspace);
/// The history must outlive the table.
std::vector<Column<TopicRow>> topicColumns(const RateHistory& history, const Dialect& dialect);
std::function<bool(const TopicRow&)> topicFilter(bool withInternal, const QString& inNamespace = {});

} // namespace topicscope
