#include "models/tables/config_table.h"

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

std::vector<Column<ConfigRow>> configColumns(const QString& inheritedFrom)
{
    using Row = ConfigRow;
    return {
        {"Key", 40, [](const Row& row) { return Cell{row.name}; }},
        {"Value", -20,
         [](const Row& row) {
             if (row.value) {
                 return Cell{*row.value, Tone::Normal, *row.value};
             }
             return Cell{row.sensitive ? "(hidden)" : "(not set)", Tone::Muted};
         }},
        {"Set by",
         16,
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
}

} // namespace topicscope
