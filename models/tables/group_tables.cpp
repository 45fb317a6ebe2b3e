#include "models/tables/group_tables.h"

namespace topicscope {
namespace {

QString consumeTip(const Capabilities& capabilities)
{
    return QString(capabilities.subscriptions ? "Messages delivered" : "Offsets committed") +
           " a second, over the last half minute.";
}

QString produceTip(const Capabilities& capabilities)
{
    return QString(capabilities.subscriptions ? "Messages" : "Offsets") +
           " written a second, over the last half minute.";
}

const QString entriesTip = "Entries that are not acknowledged. An entry may be a batch of messages.";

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
        return idle ? Cell{"not running", Tone::Muted}
                    : Cell{"▲ " + (outlook.kind == Outlook::Kind::Stalled && !row.localName.isEmpty() ? "no acks"
                                                                                                      : outlook.text()),
                           Tone::Warning};
    }
    return {outlook.text(), outlook.kind == Outlook::Kind::CatchingUp ? Tone::Normal : Tone::Muted};
}

Cell readerCell(const LagRow& row)
{
    if (!row.lag.member) {
        return {"unassigned", Tone::Muted};
    }
    if (row.lag.cursor) {
        return {row.lag.readers > 1 ? QString("shared by %1").arg(row.lag.readers) : row.member.id};
    }
    return {row.member.clientId + " …" + row.member.id.right(4), Tone::Normal,
            row.member.id + "\non " + row.member.host};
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
                            watched.history.pace(topic), group.localName});
        }
    }
    return rows;
}

std::vector<Column<GroupRow>> groupColumns(bool withTopics, const Capabilities& capabilities)
{
    using Row = GroupRow;
    std::vector<Column<Row>> columns{
        {"Group", -12,
         [](const Row& row) {
             return Cell{row.localName.isEmpty() ? row.name : row.localName, Tone::Normal, row.name};
         }},
        {"State", 10,
         [](const Row& row) {
             if (row.error) {
                 return Cell{"✖ unreadable", Tone::Bad, row.error->text()};
             }
             return Cell{row.state, row.active ? Tone::Normal : Tone::Muted, row.state};
         }},
        capabilities.subscriptions
            ? textColumn<Row>("Type", 12, &Row::protocol,
                              "Its consumers set it, so an idle subscription may have none.")
            : textColumn<Row>("Protocol", 10, &Row::protocol,
                              "With classic, the members assign partitions. With consumer, the broker does."),
        countColumn<Row>("Members", 8, [](const Row& row) { return row.read && !row.error ? row.members : -1; }),
        {"Lag", -14, [](const Row& row) { return row.read ? totalCell(row.lag) : Cell{"…", Tone::Muted}; },
         [](const Row& row) { return numberOf(row.lag); },
         capabilities.subscriptions ? entriesTip : "Offsets between the commits and the ends."},
        paceColumn<Row>("Consumed/s", &Pace::consume, consumeTip(capabilities)),
        paceColumn<Row>("Produced/s", &Pace::produce, produceTip(capabilities)),
        {"Catches up", 17, outlookCell,
         [](const Row& row) {
             const Outlook outlook = Outlook::of(row.lag, row.pace);
             return static_cast<int>(outlook.kind) * 1e12 + std::fmax(outlook.seconds, 0);
         },
         "When the lag will be gone, at these two rates.", Qt::AlignLeft},
    };
    if (withTopics) {
        columns.insert(columns.begin() + 4,
                       textColumn<Row>(capabilities.subscriptions ? "Topic" : "Topics", -12, [](const Row& row) {
                           return row.topics.size() == 1 ? shortName(row.topics[0]) : row.topics.join(", ");
                       }));
    }
    return inTerms(capabilities.terms, std::move(columns));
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

std::vector<Column<LagRow>> lagColumns(const Capabilities& capabilities)
{
    using Row = LagRow;
    std::vector<Column<Row>> columns{
        textColumn<Row>("Topic", -12, [](const Row& row) { return row.lag.place.topic; }),
        partitionColumn<Row>([](const Row& row) { return row.lag.place.partition; }),
        countColumn<Row>("Committed", 14, [](const Row& row) { return row.lag.committed; }),
        countColumn<Row>("End", 14, [](const Row& row) { return row.lag.end; }),
        {"Lag", 20, lagCell, [](const Row& row) { return static_cast<double>(row.lag.lag().value_or(-1)); }},
        paceColumn<Row>("Consumed/s", &Pace::consume, consumeTip(capabilities)),
        paceColumn<Row>("Produced/s", &Pace::produce, produceTip(capabilities)),
        {"Member", -18, readerCell},
    };
    if (capabilities.subscriptions) {
        dropColumns(columns, {"Topic", "Partition", "Committed", "End"});
        columns.insert(
            columns.begin(),
            {partitionColumn<Row>([](const Row& row) { return row.lag.place.partition; }),
             textColumn<Row>(
                 "Cursor", 18, [](const Row& row) { return row.lag.cursor ? row.lag.cursor->text() : format::unknown; },
                 "As ledger:entry. Everything up to this entry is acknowledged.")});
    }
    return inTerms(capabilities.terms, std::move(columns));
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

std::vector<Column<MemberRow>> memberColumns(const Capabilities& capabilities)
{
    using Row = MemberRow;
    if (capabilities.subscriptions) {
        return {textColumn<Row>("Consumer", -18, [](const Row& row) { return row.member.id; }),
                countColumn<Row>(
                    "Unacknowledged", 15, [](const Row& row) { return row.member.unacknowledged.value_or(-1); },
                    "Messages that it was sent and has not acknowledged. The broker tracks them for Shared and "
                    "Key_Shared."),
                {"Partitions", 20,
                 [](const Row& row) {
                     const QString text = assignmentText(row.member.assignment).section(": ", -1);
                     return text.isEmpty() ? Cell{"standing by", Tone::Muted} : Cell{text, Tone::Normal, text};
                 }},
                {"Key hash ranges", -30,
                 [](const Row& row) {
                     const QString text = hashRangesText(row.member);
                     return Cell{text.section(": ", 0, 0), Tone::Normal, text};
                 },
                 nullptr, "For Key_Shared: its share of the 65,536 key hashes. The tooltip lists the ranges."}};
    }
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

std::vector<Column<ResetRow>> resetColumns(const Capabilities& capabilities)
{
    using Row = ResetRow;
    std::vector<Column<Row>> columns{
        textColumn<Row>("Topic", -10, [](const Row& row) { return row.step.place.topic; }),
        partitionColumn<Row>([](const Row& row) { return row.step.place.partition; }),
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
    if (capabilities.subscriptions) {
        const auto behind = [](const Row& row, std::int64_t offset) {
            return offset < 0 ? offset : std::max<std::int64_t>(row.step.end - offset, 0);
        };
        columns = {partitionColumn<Row>([](const Row& row) { return row.step.place.partition; }),
                   countColumn<Row>(
                       "Backlog now", 14,
                       [behind](const Row& row) {
                           return behind(row, row.step.current.value_or(-1)) - row.step.acknowledgedAhead;
                       },
                       entriesTip),
                   countColumn<Row>(
                       "New backlog", 14,
                       [behind](const Row& row) { return behind(row, row.step.target.value_or(-1)); }, entriesTip),
                   countColumn<Row>(
                       "Read back", 14,
                       [behind](const Row& row) { return behind(row, row.step.readBack.value_or(-1).value_or(-1)); },
                       "The backlog that the broker holds after the reset."),
                   columns.back()};
    }
    return columns;
}

} // namespace topicscope
