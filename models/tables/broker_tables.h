#pragma once

#include "models/tables/row_table.h"
#include "models/workspace/workspace.h"

namespace topicscope {

/// One replica on one broker.
struct ReplicaRow {
    TopicPartition place;
    QString role;
    Health health = Health::Healthy;
    std::int64_t size = unknownSize;
    bool sizeEstimated = false;
    /// The size as a share of the broker's.
    double share = unknownNumber;
    double rate = unknownNumber;
    double byteRate = unknownNumber;
    QString directory;
    QString id;

    [[nodiscard]] const QString& key() const { return id; }
};

struct DirRow : DirUsage {
    double growthSeconds = 0;

    [[nodiscard]] const QString& key() const { return path; }
};

/// Largest first. On a cluster without replicas, these are the partitions that the broker owns.
std::vector<ReplicaRow> replicaRows(const MapSource& source, int broker);
std::vector<Column<ReplicaRow>> replicaColumns(const Dialect& dialect);
std::vector<DirRow> dirRows(const BrokerDisk& disk);
std::vector<Column<DirRow>> dirColumns();

} // namespace topicscope
