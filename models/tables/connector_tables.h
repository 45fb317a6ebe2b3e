#pragma once

#include "models/connect/connector.h"
#include "models/tables/row_table.h"
#include "models/workspace/group_poller.h"

namespace topicscope {

/// A sink's lag is that of its group. The poller must outlive the table.
std::vector<Column<Connector>> connectorColumns(const GroupPoller& groups);

/// A task, or with the id -1 the connector's own instance.
struct TaskRow : ConnectState {
    int id = -1;

    [[nodiscard]] QString key() const { return QString::number(id); }
};

std::vector<TaskRow> taskRows(const Connector& connector);
std::vector<Column<TaskRow>> taskColumns();

/// A name and its value, for a table of two columns.
struct NamedText {
    QString name;
    QString text;

    [[nodiscard]] const QString& key() const { return name; }
};

std::vector<Column<NamedText>> namedTextColumns(const QString& nameTitle, const QString& textTitle);
std::vector<Column<ConfigVerdict>> verdictColumns();

} // namespace topicscope
