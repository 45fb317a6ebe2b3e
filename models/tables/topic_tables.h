#pragma once

#include "models/cluster/cluster.h"
#include "models/rates/cluster_monitor.h"
#include "models/tables/row_table.h"

namespace topicscope {

inline const QString storageTip = "Of one copy of the stored messages.";
inline const QString backlogTip =
    "Entries that the slowest subscription has yet to acknowledge. An entry may be a batch of messages.";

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
    /// Sums over its partitions, where the brokers count and all of them answered.
    std::int64_t storedBytes = unknownOffset;
    std::int64_t backlog = unknownOffset;

    [[nodiscard]] const QString& key() const { return name; }
};

std::vector<TopicRow> topicRows(const Metadata& metadata, const Frame& rates, const Sample& sample = {});
/// The history must outlive the table.
std::vector<Column<TopicRow>> topicColumns(const RateHistory& history, const Capabilities& capabilities);
/// Name and trend only.
std::vector<Column<TopicRow>> compactTopicColumns(const RateHistory& history);
std::function<bool(const TopicRow&)> topicFilter(const QString& text, bool withInternal,
                                                 const QString& inNamespace = {});

struct PartitionRow {
    Partition partition;
    Health health = Health::Healthy;
    std::int64_t start = unknownOffset;
    std::int64_t end = unknownOffset;
    double rate = unknownNumber;
    Load topicLoad;
    QString leaderAddress;
    double byteRate = unknownNumber;
    Counters counters;

    [[nodiscard]] QString key() const { return QString::number(partition.id); }
};

std::vector<PartitionRow> partitionRows(const ClusterMonitor& monitor, const Topic& topic,
                                        const std::vector<std::int64_t>& starts);
std::vector<Column<PartitionRow>> partitionColumns(const Capabilities& capabilities);

struct ConfigRow : ConfigEntry {
    [[nodiscard]] const QString& key() const { return name; }
};

/// Those that were set come first.
std::vector<ConfigRow> configRows(const Configs& configs);
std::function<bool(const ConfigRow&)> configFilter(const QString& text);
std::vector<Column<ConfigRow>> configColumns(const QString& inheritedFrom = "the broker");

} // namespace topicscope
