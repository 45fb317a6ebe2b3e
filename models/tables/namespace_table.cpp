#include "models/tables/namespace_table.h"

namespace topicscope {

std::vector<NamespaceRow> namespaceRows(const QStringList& namespaces, const std::vector<TopicRow>& topics)
{
    std::vector<NamespaceRow> rows;
    rows.reserve(namespaces.size());
    std::ranges::transform(namespaces, std::back_inserter(rows),
                           [](const QString& name) { return NamespaceRow{name}; });
    const auto add = [](std::int64_t& sum, std::int64_t more) {
        sum = sum < 0 || more < 0 ? unknownOffset : sum + more;
    };
    for (const TopicRow& topic : topics) {
        const QString name = namespaceOf(topic.name);
        const auto row = std::ranges::lower_bound(rows, name, {}, &NamespaceRow::name);
        if (topic.internal || row == rows.end() || row->name != name) {
            continue;
        }
        ++row->topics;
        row->partitions += topic.partitions;
        row->load.sum += topic.load.sum;
        row->load.known += topic.load.known;
        row->load.unknown += topic.load.unknown;
        add(row->storedBytes, topic.storedBytes);
        add(row->backlog, topic.backlog);
    }
    return rows;
}

std::vector<Column<NamespaceRow>> namespaceColumns()
{
    using Row = NamespaceRow;
    return {
        textColumn<Row>("Tenant", -14, [](const Row& row) { return row.name.section('/', 0, 0); }),
        textColumn<Row>("Namespace", -18, [](const Row& row) { return row.name.section('/', 1); }),
        countColumn<Row>("Topics", 9, &Row::topics, "Without internal topics."),
        countColumn<Row>("Partitions", 11, &Row::partitions),
        bytesColumn<Row>("Storage", &Row::storedBytes, storageTip),
        countColumn<Row>("Backlog entries", 11, &Row::backlog, backlogTip),
        {"msg/s", 11,
         [](const Row& row) { return Cell{row.topics > 0 ? format::totalRate(row.load) : format::rate(0)}; },
         [](const Row& row) { return row.load.total(); }},
    };
}

} // namespace topicscope
