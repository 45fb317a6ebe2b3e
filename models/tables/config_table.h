#pragma once

#include "models/cluster/cluster.h"
#include "models/tables/row_table.h"

namespace topicscope {

struct ConfigRow : ConfigEntry {
    [[nodiscard]] const QString& key() const { return name; }
};

/// Explicitly set entries come first.
std::vector<ConfigRow> configRows(const Configs& configs);
std::vector<Column<ConfigRow>> configColumns(const QString& inheritedFrom = "the broker", bool withPurposes = false,
                                             const QString& holder = "topic");
std::vector<Column<ConfigRow>> brokerConfigColumns();

} // namespace topicscope
