#pragma once

#include "models/cluster/cluster.h"
#include "models/rates/rate_history.h"
#include "models/tables/row_table.h"

namespace topicscope {

struct TopicRow {
    QString name;
    bool internal = false;
    int partitions = 0;
    int replicationFactor = 0;
    /// Of its worst partitions, and how many of those there are.
    Health health = Health::Healthy;
    int affected = 0;
    QString error;
    Load load;

    [[nodiscard]] const QString& key() const { return name; }
};

std::vector<TopicRow> topicRows(const Metadata& metadata, const Frame& rates);
/// The history must outlive the table.
std::vector<Column<TopicRow>> topicColumns(const RateHistory& history);
/// Name and trend only.
std::vector<Column<TopicRow>> compactTopicColumns(const RateHistory& history);
std::function<bool(const TopicRow&)> topicFilter(const QString& text, bool withInternal);

struct PartitionRow {
    Partition partition;
    Health health = Health::Healthy;
    std::int64_t start = unknownOffset;
    std::int64_t end = unknownOffset;
    double rate = unknownNumber;
    Load topicLoad;

    [[nodiscard]] QString key() const { return QString::number(partition.id); }
};

std::vector<PartitionRow> partitionRows(const Topic& topic, const Frame& rates, const Sample& sample,
                                        const std::vector<std::int64_t>& starts);
std::vector<Column<PartitionRow>> partitionColumns(const Capabilities& capabilities);

struct ConfigRow : ConfigEntry {
    [[nodiscard]] const QString& key() const { return name; }
};

/// Those that were set come first.
std::vector<ConfigRow> configRows(const Configs& configs);
std::function<bool(const ConfigRow&)> configFilter(const QString& text);
std::vector<Column<ConfigRow>> configColumns();

} // namespace topicscope
