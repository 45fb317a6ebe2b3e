#include "models/tables/access_tables.h"

#include "models/cluster/config_units.h"

namespace topicscope {

std::vector<Column<Acl>> aclColumns()
{
    return {
        textColumn<Acl>("Principal", -24, &Acl::principal),
        {"Permission", 11, [](const Acl& row) { return row.allow ? Cell{"Allow"} : Cell{"Deny", Tone::Bad}; }},
        textColumn<Acl>("Operation", 16, &Acl::operation),
        textColumn<Acl>("Resource type", 15, &Acl::resourceType),
        textColumn<Acl>("Name", -24, &Acl::resource),
        {"Match", 9, [](const Acl& row) { return row.prefixed ? Cell{"prefix"} : Cell{"literal", Tone::Muted}; }},
        textColumn<Acl>("From host", 15, &Acl::host),
    };
}

std::vector<Column<Permission>> permissionColumns()
{
    using Row = Permission;
    return {
        textColumn<Row>("Resource type", 14, &Row::resourceType),
        textColumn<Row>("Name", -30, &Row::resourceText),
        sentenceColumn<Row>("What it allows", -24, &Row::meaning),
        sentenceColumn<Row>("Allowed", -22, [](const Row& row) { return row.allowed.join(", "); }),
        sentenceColumn<Row>("Denied", -12, [](const Row& row) { return row.denied.join(", "); }),
        textColumn<Row>("From host", 13, [](const Row& row) { return row.host == "*" ? "any" : row.host; }),
    };
}

std::vector<Column<ScramCredential>> credentialColumns()
{
    using Row = ScramCredential;
    return {textColumn<Row>("User", -30, &Row::user), textColumn<Row>("Mechanism", 18, &Row::mechanism),
            countColumn<Row>("Iterations", 12, &Row::iterations)};
}

std::vector<QuotaRow> quotaRows(const std::map<QString, Configs>& quotas)
{
    std::vector<QuotaRow> rows;
    for (const auto& [entity, configs] : quotas) {
        for (const ConfigEntry& entry : configs) {
            rows.push_back({entity, entry.name, entry.value.value_or("")});
        }
    }
    return rows;
}

std::vector<Column<QuotaRow>> quotaColumns()
{
    using Row = QuotaRow;
    const auto limitCell = [](const Row& row) {
        const QString inUnits = configInUnits(row.name, row.value);
        return Cell{inUnits.isEmpty() ? row.value : inUnits + "/s", Tone::Normal, row.value};
    };
    return {
        textColumn<Row>("Applies to", -36, [](const Row& row) { return QuotaEntity::named(row.entity).text(); }),
        textColumn<Row>("Quota", 24, &Row::name),
        {.title = "Limit",
         .width = 14,
         .cell = limitCell,
         .number = [](const Row& row) { return row.value.toDouble(); }},
        sentenceColumn<Row>("What it does", -46, [](const Row& row) { return configPurpose(row.name); }),
    };
}

} // namespace topicscope
