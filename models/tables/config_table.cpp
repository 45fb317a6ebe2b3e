#include "models/tables/config_table.h"

#include "models/cluster/config_units.h"

namespace topicscope {

std::vector<ConfigRow> configRows(const Configs& configs)
{
    std::vector<ConfigRow> rows;
    for (const ConfigEntry& entry : configs) {
        rows.push_back({entry});
    }
    std::ranges::sort(
        rows, {}, [](const ConfigRow& row) { return std::tuple(-static_cast<int>(row.source), row.origin, row.name); });
    return rows;
}

std::vector<Column<ConfigRow>> configColumns(const QString& inheritedFrom, bool withPurposes, const QString& holder)
{
    using Row = ConfigRow;
    std::vector<Column<Row>> columns{
        {"Key", -24, [](const Row& row) { return Cell{row.name}; }},
        {"Value", -14,
         [](const Row& row) {
             if (row.value) {
                 const QString inUnits = configInUnits(row.name, *row.value);
                 // The largest integer would crowd out its own meaning. The tooltip has it.
                 const bool alone = inUnits.startsWith(*row.value + ' ') || *row.value == QString::number(INT64_MAX);
                 const QString both = alone ? inUnits : QString("%1  (%2)").arg(inUnits, *row.value);
                 return Cell{inUnits.isEmpty() ? *row.value : both, Tone::Normal, *row.value};
             }
             return Cell{row.sensitive ? "(hidden)" : "(not set)", Tone::Muted};
         }},
        {"Set by",
         16,
         [inheritedFrom, holder](const Row& row) {
             if (!row.origin.isEmpty()) {
                 return Cell{row.origin, row.source == ConfigEntry::Source::Own ? Tone::Good : Tone::Muted};
             }
             if (row.source == ConfigEntry::Source::Own) {
                 return Cell{"this " + holder, Tone::Good};
             }
             return Cell{row.source == ConfigEntry::Source::Inherited ? inheritedFrom : "default", Tone::Muted};
         },
         [](const Row& row) { return static_cast<int>(row.source); },
         {},
         Qt::AlignLeft},
    };
    if (withPurposes) {
        columns.push_back(
            sentenceColumn<Row>("What it does", -40, [](const Row& row) { return configPurpose(row.name); }));
        columns[1].width = 26;
    }
    return columns;
}

std::vector<Column<ConfigRow>> brokerConfigColumns()
{
    using Row = ConfigRow;
    std::vector<Column<Row>> columns = configColumns();
    columns[0].width = -34;
    columns[1].width = -22;
    columns.push_back(
        {"Takes effect",
         13,
         [](const Row& row) { return row.readOnly ? Cell{"on restart", Tone::Muted} : Cell{"immediately"}; },
         {},
         "A config that takes effect immediately can be changed here. Any other config must be changed in "
         "server.properties."});
    columns.push_back(
        sentenceColumn<Row>("Other sources", -26, [](const Row& row) { return row.fallbacks.join(", "); }));
    columns.back().tip = "The other places that give this key a value, in order of precedence.";
    return columns;
}

} // namespace topicscope
