#include "models/tables/connector_tables.h"

namespace topicscope {
namespace {

Cell connectStateCell(const ConnectState& state)
{
    if (state.failed()) {
        return {"▲ failed", Tone::Warning, state.cause()};
    }
    return {state.name.toLower(), state.name == "RUNNING" ? Tone::Good : Tone::Muted};
}

Cell taskSummaryCell(const Connector& connector)
{
    QMap<QString, int> counts;
    for (const ConnectState& task : connector.tasks) {
        ++counts[task.name.toLower()];
    }
    QStringList parts;
    for (const auto& [state, count] : counts.asKeyValueRange()) {
        parts.append(format::count(count) + ' ' + state);
    }
    if (counts.contains("failed")) {
        return {"▲ " + parts.join(", "), Tone::Warning, connector.tasks[connector.failedTasks().front()].cause()};
    }
    return parts.isEmpty() ? Cell{"none", Tone::Muted} : Cell{parts.join(", ")};
}

} // namespace

std::vector<Column<Connector>> connectorColumns(const GroupPoller& groups)
{
    using Row = Connector;
    const auto lagOf = [&groups](const Row& row) -> std::optional<LagTotal> {
        const WatchedGroup* group = row.group().isEmpty() ? nullptr : groups.find(row.group());
        return group && group->read ? std::optional(group->lag.total()) : std::nullopt;
    };
    return {
        textColumn<Row>("Connector", -36, &Row::name),
        textColumn<Row>("Type", 8, &Row::type),
        {"Class", -24,
         [](const Row& row) { return Cell{row.className().section('.', -1), Tone::Normal, row.className()}; }},
        {"State", 12, [](const Row& row) { return connectStateCell(row.state); }},
        {"Tasks", 21, taskSummaryCell},
        {"Lag", 15,
         [lagOf](const Row& row) { return lagOf(row) ? Cell{lagOf(row)->text()} : Cell{format::unknown, Tone::Muted}; },
         [lagOf](const Row& row) { return lagOf(row) ? static_cast<double>(lagOf(row)->sum) : -1.0; },
         "The lag of a sink connector's consumer group."},
    };
}

std::vector<TaskRow> taskRows(const Connector& connector)
{
    std::vector<TaskRow> rows{{connector.state}};
    for (const auto& [id, task] : connector.tasks.asKeyValueRange()) {
        rows.push_back({task, id});
    }
    return rows;
}

std::vector<Column<TaskRow>> taskColumns()
{
    using Row = TaskRow;
    return {
        textColumn<Row>("Task", 11, [](const Row& row) { return row.id < 0 ? "connector" : QString::number(row.id); }),
        {"State", 12, connectStateCell},
        textColumn<Row>("Worker", -16, &Row::worker),
    };
}

std::vector<Column<NamedText>> namedTextColumns(const QString& nameTitle, const QString& textTitle)
{
    return {textColumn<NamedText>(nameTitle, -30, &NamedText::name),
            textColumn<NamedText>(textTitle, -40, &NamedText::text)};
}

std::vector<Column<ConfigVerdict>> verdictColumns()
{
    using Row = ConfigVerdict;
    const auto aboutCell = [](const Row& row) {
        if (!row.errors.isEmpty()) {
            return Cell{"✖ " + row.errors.join(' '), Tone::Bad, row.errors.join('\n') + "\n\n" + row.documentation};
        }
        const QString text = (row.required ? "Required. " : "") + row.documentation.simplified();
        return Cell{text, Tone::Normal, text + (row.defaultValue.isEmpty() ? "" : "\nDefault: " + row.defaultValue)};
    };
    return {textColumn<Row>("Key", -22, &Row::name),
            {.title = "Description or error", .width = -24, .cell = aboutCell, .elide = Qt::ElideRight}};
}

} // namespace topicscope
