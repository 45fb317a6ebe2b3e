#include "models/tables/group_tables.h"

namespace topicscope {
namespace {

const QString consumeTip = "Offsets committed a second, over the last half minute.";
const QString produceTip = "Offsets written a second, over the last half minute.";

template <class Row>
Column<Row> paceColumn(const QString& title, double Pace::* rate, const QString& tip)
{
    return {title, 9,
            [rate](const Row& row) {
                return Cell{format::rate(row.pace.*rate), row.pace.*rate > 0 ? Tone::Normal : Tone::Muted};
            },
            [rate](const Row& row) { return row.pace.*rate; }, tip};
}

double numberOf(const LagTotal& total)
{
    return total.known > 0 ? static_cast<double>(total.sum) : unknownNumber;
}

Cell totalCell(const LagTotal& total)
{
    if (!total.complete()) {
        return {total.text(), Tone::Warning,
                QString("Leaves out %1 without a commit, with one out of range, or that could not be read.")
                    .arg(format::counted(total.holes, "partition"))};
    }
    if (total.sum > 0 && total.sum == total.maybeMarkers) {
        return {total.text() + " (marker?)", Tone::Muted, markerExplanation};
    }
    return {total.text(), total.known > 0 ? Tone::Normal : Tone::Muted};
}

Cell outlookCell(const GroupRow& row)
{
    const Outlook outlook = Outlook::of(row.lag, row.pace);
    if (outlook.kind >= Outlook::Kind::Steady) {
        const bool idle = !row.active && outlook.kind == Outlook::Kind::Stalled;
        return idle ? Cell{"not running", Tone::Muted} : Cell{"▲ " + outlook.text(), Tone::Warning};
    }
    return {outlook.text(), outlook.kind == Outlook::Kind::CatchingUp ? Tone::Normal : Tone::Muted};
}

Cell lagCell(const LagRow& row)
{
    const PartitionLag& partition = row.lag;
    if (const auto lag = partition.lag()) {
        return {format::count(*lag) + (partition.maybeMarker() ? " (marker?)" : ""),
                *lag > 1 ? Tone::Normal : Tone::Muted, partition.explanation(),
                *lag > 1 ? static_cast<double>(*lag) / row.most : unknownNumber};
    }
    return {lagStatusTitles[static_cast<int>(partition.status)], partition.isHole() ? Tone::Warning : Tone::Muted,
            partition.explanation()};
}

} // namespace

std::vector<GroupRow> groupRows(const GroupMonitor& monitor, const QString& topic)
{
    std::vector<GroupRow> rows;
    for (const auto& [name, watched] : monitor.groups()) {
        const Group& group = watched.lag.group;
        if (const QStringList topics = watched.lag.topics(); topic.isEmpty() || topics.contains(topic)) {
            rows.push_back({name, group.state, group.protocol, group.active, watched.read, watched.lag.error,
                            static_cast<int>(group.members.size()), topics, watched.lag.total(topic),
                            watched.history.pace(topic)});
        }
    }
    return rows;
}

std::vector<Column<GroupRow>> groupColumns(bool withTopics)
{
    using Row = GroupRow;
    std::vector<Column<Row>> columns{
        textColumn<Row>("Group", -12, &Row::name),
        {"State", 10,
         [](const Row& row) {
             if (row.error) {
                 return Cell{"✖ unreadable", Tone::Bad, row.error->text()};
             }
             return Cell{row.state, row.active ? Tone::Normal : Tone::Muted, row.state};
         }},
        textColumn<Row>("Protocol", 10, &Row::protocol,
                        "With classic, the members assign partitions. With consumer, the broker does."),
        countColumn<Row>("Members", 8, [](const Row& row) { return row.read && !row.error ? row.members : -1; }),
        {"Lag", -14, [](const Row& row) { return row.read ? totalCell(row.lag) : Cell{"…", Tone::Muted}; },
         [](const Row& row) { return numberOf(row.lag); }, "Offsets between the commits and the ends."},
        paceColumn<Row>("Consumed/s", &Pace::consume, consumeTip),
        paceColumn<Row>("Produced/s", &Pace::produce, produceTip),
        {"Catches up", 15, outlookCell,
         [](const Row& row) {
             const Outlook outlook = Outlook::of(row.lag, row.pace);
             return static_cast<int>(outlook.kind) * 1e12 + std::fmax(outlook.seconds, 0);
         },
         "When the lag will be gone, at these two rates.", Qt::AlignLeft},
    };
    if (withTopics) {
        columns.insert(columns.begin() + 4,
                       textColumn<Row>("Topics", -12, [](const Row& row) { return row.topics.join(", "); }));
    }
    return columns;
}

std::vector<LagRow> lagRows(const WatchedGroup& group, const QString& topic)
{
    std::vector<LagRow> rows;
    double most = 0;
    for (const PartitionLag& partition : group.lag.partitions) {
        if (topic.isEmpty() || partition.place.topic == topic) {
            rows.push_back({partition, group.history.pace(partition.place)});
            if (partition.member) {
                const GroupMember& member = group.lag.group.members[*partition.member];
                rows.back().member = {member.id, member.clientId, member.host};
            }
            most = std::max<double>(most, partition.lag().value_or(0));
        }
    }
    for (LagRow& row : rows) {
        row.most = most;
    }
    return rows;
}

std::vector<Column<LagRow>> lagColumns()
{
    using Row = LagRow;
    return {
        textColumn<Row>("Topic", -12, [](const Row& row) { return row.lag.place.topic; }),
        countColumn<Row>(
            "#", 5, [](const Row& row) { return row.lag.place.partition; }, "The partition."),
        countColumn<Row>("Committed", 14, [](const Row& row) { return row.lag.committed; }),
        countColumn<Row>("End", 14, [](const Row& row) { return row.lag.end; }),
        {"Lag", 20, lagCell, [](const Row& row) { return static_cast<double>(row.lag.lag().value_or(-1)); }},
        paceColumn<Row>("Consumed/s", &Pace::consume, consumeTip),
        paceColumn<Row>("Produced/s", &Pace::produce, produceTip),
        {"Member", -18,
         [](const Row& row) {
             return row.lag.member ? Cell{row.member.clientId + " …" + row.member.id.right(4), Tone::Normal,
                                          row.member.id + "\non " + row.member.host}
                                   : Cell{"unassigned", Tone::Muted};
         }},
    };
}

std::vector<MemberRow> memberRows(const GroupLag& lag)
{
    std::vector<MemberRow> rows;
    rows.reserve(lag.group.members.size());
    for (const GroupMember& member : lag.group.members) {
        rows.push_back({member});
    }
    for (const PartitionLag& partition : lag.partitions) {
        if (partition.member) {
            rows[*partition.member].lag.add(partition);
        }
    }
    return rows;
}

std::vector<Column<MemberRow>> memberColumns()
{
    using Row = MemberRow;
    return {
        {"Member", -20,
         [](const Row& row) {
             const GroupMember& member = row.member;
             return Cell{member.instanceId.isEmpty() ? member.id : member.instanceId + " (static)", Tone::Normal,
                         member.id};
         }},
        textColumn<Row>("Client", -14, [](const Row& row) { return row.member.clientId; }),
        textColumn<Row>("Host", 16, [](const Row& row) { return row.member.host; }),
        {"Lag", 21, [](const Row& row) { return row.member.assignment.empty() ? Cell() : totalCell(row.lag); },
         [](const Row& row) { return numberOf(row.lag); }},
        {"Assignment", -20,
         [](const Row& row) {
             const QString text = assignmentText(row.member.assignment);
             return text.isEmpty() ? Cell{"none", Tone::Muted} : Cell{text, Tone::Normal, text};
         }},
    };
}

std::vector<Column<ResetRow>> resetColumns()
{
    using Row = ResetRow;
    return {
        textColumn<Row>("Topic", -10, [](const Row& row) { return row.step.place.topic; }),
        countColumn<Row>(
            "#", 5, [](const Row& row) { return row.step.place.partition; }, "The partition."),
        {"Before", 13,
         [](const Row& row) {
             return row.step.current ? Cell{format::count(*row.step.current)} : Cell{"no commit", Tone::Muted};
         },
         [](const Row& row) { return static_cast<double>(row.step.current.value_or(-1)); }},
        countColumn<Row>("New", 13, [](const Row& row) { return row.step.target.value_or(-1); }),
        countColumn<Row>("New lag", 11,
                         [](const Row& row) { return row.step.target ? row.step.end - *row.step.target : -1; }),
        countColumn<Row>(
            "Read back", 13, [](const Row& row) { return row.step.readBack.value_or(-1).value_or(-1); },
            "What the broker holds after the reset."),
        {"Note", -22,
         [](const Row& row) {
             return Cell{row.step.remark(), row.step.failed() ? Tone::Bad : Tone::Muted, row.step.remark()};
         }},
    };
}

} // namespace topicscope
