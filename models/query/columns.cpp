#include "models/query/columns.h"

#include "models/base/bytes.h"

namespace topicscope::sql {
namespace {

constexpr auto fixedColumns = std::to_array<std::pair<const char*, const char*>>({{"partition", "INTEGER"},
                                                                                  {"offset", "INTEGER"},
                                                                                  {"timestamp", "INTEGER"},
                                                                                  {"key", "TEXT"},
                                                                                  {"value", "TEXT"},
                                                                                  {"headers", "TEXT"},
                                                                                  {"record_bytes", "INTEGER"},
                                                                                  {"message_id", "TEXT"},
                                                                                  {"event_time", "INTEGER"}});

} // namespace

QString Columns::name(int column)
{
    return quotedName(column < FirstFieldColumn ? fixedColumns.at(column).first : QString("→%1").arg(column));
}

QString Columns::type(int column) const
{
    if (column < FirstFieldColumn) {
        return fixedColumns.at(column).second;
    }
    return fields[column - FirstFieldColumn].asText ? "TEXT" : "";
}

QString Columns::description(int column) const
{
    return column < FirstFieldColumn
               ? QString("the %1").arg(fixedColumns.at(column).first)
               : QString("the field '%1'").arg(toText(lastMemberOf(fields[column - FirstFieldColumn].path.steps)));
}

} // namespace topicscope::sql
