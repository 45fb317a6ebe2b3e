#include "models/tables/config_table.h"

#include "models/cluster/config_units.h"

namespace topicscope {

std::vector<ConfigRow> configRows(const Configs& configs)
{
    std::vector<ConfigRow> rows;
    for (const ConfigEntry& entry : configs) {
        rows.push_back({entry});
    }
    std::ranges::sort(rows, {},
                      [](const ConfigRow& row) { return std::pair(-static_cast<int>(row.source), row.name); });
    return rows;
}

std::vector<Column<ConfigRow>> configColumns(const QString& inheritedFrom, bool withPurposes)
{
    using Row = ConfigRow;
    std::vector<Column<Row>> columns{
        {"Key", 32, [](const Row& row) { return Cell{row.name}; }},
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
         13,
         [inheritedFrom](const Row& row) {
             if (row.source == ConfigEntry::Source::Topic) {
                 return Cell{"this topic", Tone::Good};
             }
             return Cell{row.source == ConfigEntry::Source::Broker ? inheritedFrom : "default", Tone::Muted};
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

} // namespace topicscope
